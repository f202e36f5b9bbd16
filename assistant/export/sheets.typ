// A page for each lead, with room for a pencil. The rest of the cast share pages.

#import "paper.typ": data, fallbacks, notice, words, wrapping

#let faint = luma(90)
#let rule = 0.4pt + luma(160)

#set document(title: data.title + ": character sheets")
#set page(
  paper: "us-letter", margin: 0.8in,
  footer: text(size: 8pt, fill: faint, [#data.title #h(1fr) #data.credit]),
)
#set text(font: ("Libertinus Serif", ..fallbacks), size: 11pt, ligatures: false)
#show: wrapping
#show heading: set text(font: ("Courier Prime", ..fallbacks), size: 18pt)

#let caption(name) = block(above: 14pt, below: 5pt, sticky: true, text(size: 9pt, weight: "bold", upper(name)))
#let blank = block(width: 100%, height: 20pt, spacing: 0pt, stroke: (bottom: rule))

#let meter(each) = box(stroke: 0.8pt, radius: 3pt, inset: 7pt, {
  [*#each.label* #h(4pt) #each.value]
  if each.most != none {
    [ \/ #each.most #h(6pt)]
    // A box for each point, crossed where it has been lost.
    for point in range(calc.min(each.most, 60)) {
      box(width: 10pt, height: 10pt, baseline: 1.5pt, stroke: 0.5pt, if point >= each.value {
        line(start: (0%, 100%), end: (100%, 0%), stroke: 0.5pt)
      })
      h(if calc.rem(point, 5) == 4 { 6pt } else { 2pt })
    }
  } else { h(50pt) }
})

#let sheet(who) = {
  heading(who.name)
  let about = (who.title, "played by " + who.player) + if who.status != "active" { (who.status,) }
  block(text(fill: faint, about.join(" · ")))
  block(who.meters.map(meter).join(h(8pt)))
  for group in who.groups {
    caption(group.heading)
    block(above: 0pt, table(
      columns: (3fr, 2fr), stroke: (x, y) => (bottom: rule), inset: (x: 0pt, y: 5pt),
      ..group.traits.map(trait => {
        let named = {
          words(trait.name)
          if trait.about != "" { block(above: 5pt, text(size: 9pt, fill: faint, words(trait.about))) }
        }
        if trait.rating == "" { table.cell(colspan: 2, named) } else { (named, align(right, trait.rating)) }
      }).flatten(),
    ))
  }
  if who.conditions.len() > 0 or who.rank == "lead" { caption("Conditions") }
  for condition in who.conditions { block(spacing: 6pt, words(condition)) }
  if who.rank == "lead" { blank * 2 + caption("Notes") + blank * 5 }
}

#for who in data.sheets.filter(who => who.rank == "lead") {
  sheet(who)
  pagebreak(weak: true)
}
#for who in data.sheets.filter(who => who.rank != "lead") {
  // A sheet that may not fit on a page has to be allowed to break.
  layout(page => block(breakable: measure(sheet(who), width: page.width).height > 8in, sheet(who)))
  v(22pt, weak: true)
}
#notice
