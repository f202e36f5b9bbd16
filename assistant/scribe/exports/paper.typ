// What every PDF shares.

#let data = json(bytes(sys.inputs.data))
#let fallbacks = ("DejaVu Sans Mono", "Libertinus Serif", "Noto Sans CJK SC")

// A paragraph that opens in a right-to-left script runs that way, and a word too long for its line may break.
#let words(said) = {
  show regex("[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{34,}"): it => it.text.clusters().map(box).join()
  let first = said.find(regex("\p{L}"))
  if first != none and first.contains(regex("[\p{Hebrew}\p{Arabic}\p{Syriac}\p{Thaana}]")) {
    block(width: 100%, spacing: 0pt, text(dir: rtl, said))
  } else { said }
}

#let notice = if data.notice != "" { block(above: 24pt, text(size: 9pt, style: "italic", data.notice)) }
