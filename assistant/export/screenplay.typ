// The usual measures of a screenplay: 12-point Courier, six lines to the inch, on US Letter.

#import "paper.typ": data, fallbacks, notice, words, wrapping

#set document(title: data.title, author: data.authors)
#set page(paper: "us-letter", margin: (left: 1.5in, rest: 1in))
#set text(
  font: ("Courier Prime", ..fallbacks), size: 12pt, top-edge: 9pt, bottom-edge: -3pt,
  hyphenate: false, ligatures: false, overhang: false,
)
#set par(leading: 0pt, spacing: 0pt)
#show: wrapping
#show heading: it => text(size: 12pt, weight: "bold", it.body)

#page(margin: 1.5in, {
  set align(center)
  v(2in)
  par(leading: 12pt, text(size: 18pt, weight: "bold", data.title))
  if data.authors != "" {
    block(above: 36pt)[Written by]
    block(above: 12pt, data.authors)
  }
  v(1fr)
  text(size: 10pt, data.credit)
  notice
})

#counter(page).update(1)
#set page(header: context if counter(page).get().first() > 1 { align(right, counter(page).display("1.")) })
#let parts = data.elements.any(each => each.kind == "part")

#for each in data.elements {
  if each.kind == "part" {
    pagebreak(weak: true)
    block(width: 100%, sticky: true, align(center, heading(level: 1, each.text)))
  } else if each.kind == "heading" {
    block(above: 24pt, width: 100%, sticky: true, breakable: false, {
      if each.number > 0 { place(dx: -0.6in, str(each.number)) }
      heading(level: if parts { 2 } else { 1 }, each.text)
    })
  } else if each.kind == "action" {
    block(above: 12pt, width: 100%, words(each.text))
  } else {
    block(above: 12pt, sticky: true, inset: (left: 2.2in), each.text)
    if each.manner != "" { block(sticky: true, inset: (left: 1.6in, right: 1.9in), "(" + each.manner + ")") }
    for line in each.lines { block(width: 100%, inset: (left: 1in, right: 1.5in), words(line)) }
  }
}
