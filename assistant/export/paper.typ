// What every PDF shares.

#let data = json(bytes(sys.inputs.data))
#let fallbacks = ("DejaVu Sans Mono", "Libertinus Serif", "Noto Sans CJK SC")

// A word that is too long for its line would run off the page.
#let wrapping(body) = {
  show regex("[!-~\p{Latin}\p{Greek}\p{Cyrillic}]{35,}"): it => it.text.clusters().map(box).join()
  body
}

// A paragraph that opens in a right-to-left script runs that way.
#let words(said) = {
  let first = said.find(regex("\p{L}"))
  if first != none and first.contains(regex("[\p{Hebrew}\p{Arabic}\p{Syriac}\p{Thaana}]")) {
    block(width: 100%, spacing: 0pt, text(dir: rtl, said))
  } else { said }
}

#let notice = if data.notice != "" { block(above: 24pt, text(size: 9pt, style: "italic", data.notice)) }
