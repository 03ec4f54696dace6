// The PDF. Everything that it says arrives as JSON, whose strings Typst sets as they are.
// Widths and line breaks in tables are settled by report/page_tables.py.

#let report = json(bytes(sys.inputs.report))
#let decision = report.decision
#let colors = report.colors.pairs().map(((role, hex)) => (role, rgb(hex))).to-dict()
#let gutter = report.gutter * 1pt
#let whole = report.width * 1pt
#let half = (whole - gutter) / 2
#let paper = (width: 210mm, height: 297mm)
#let margin = (x: (paper.width - whole) / 2, top: 40pt, bottom: 50pt)
#let padding = report.cell_padding * 1pt
#let tallest-unbroken = 480pt
#let hairline = 0.4pt + colors.faint

#let small(body) = text(size: 7.2pt, fill: colors.muted, body)
#let paragraph(body, look: it => it) = if body != "" { par(look(body)) }
#let bold(body) = text(weight: 600, body)

#set document(title: report.title, author: if report.author == "" { () } else { report.author })
#set text(
  font: json(bytes(sys.inputs.fonts)),
  size: 8.5pt,
  fill: colors.ink,
  lang: "en",
  // Kerning stays on: without it, Typst 0.15 panics on right-to-left text.
  ligatures: false,
)
#set par(leading: 0.52em, spacing: 0.75em)
#set block(spacing: 6pt)
#set page(
  ..paper,
  margin: margin,
  footer: context small(grid(
    columns: (1fr, auto),
    column-gutter: gutter,
    block(height: 1.2em, clip: true, report.title),
    [Page #counter(page).display("1 of 1", both: true)],
  )),
)
#show title: set text(size: 17pt, weight: 600)
#show heading: set text(weight: 600)
#show heading.where(level: 1): set text(size: 11.5pt, fill: colors.accent)
#show heading.where(level: 1): set block(above: 15pt, below: 7pt)
#show heading.where(level: 2): set text(size: 8.5pt, fill: colors.muted)
#show heading.where(level: 2): set block(above: 10pt, below: 5pt)

#let abreast(..bodies) = grid(columns: (half, half), column-gutter: gutter, ..bodies)

#let table-run(run) = {
  set text(size: report.table_type_size * 1pt)
  set par(leading: 0.48em)
  table(
    columns: run.widths.map(width => width * 1pt),
    inset: (x, _) => (left: padding + run.indents.at(x) * 1pt, right: padding, y: 3.2pt),
    align: (x, y) => (if run.is_number.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    stroke: (_, _) => (bottom: hairline),
    fill: (_, y) => if y == 0 { colors.shade },
    table.header(..run.headings.map(bold)),
    ..run.rows.flatten().map(cell => text(fill: rgb(cell.color), cell.text)),
  )
}

#let set-table(fitted) = {
  if fitted.title != "" { block(sticky: true, below: 4pt, small(bold(fitted.title))) }
  let runs = fitted.runs.map(table-run)
  if fitted.are_runs_abreast { abreast(..runs) } else { runs.join() }
  paragraph(fitted.left_off, look: small)
}

#let set-item(item) = if item.picture == none { set-table(item.table) } else {
  let width = if item.is_wide { whole } else { half }
  image(bytes(item.picture.svg), format: "svg", width: width, alt: item.picture.description)
}

#let key-figures(figures) = if figures.len() > 0 {
  block(above: 12pt, below: 12pt, grid(
    columns: (1fr,) * 4,
    gutter: 10pt,
    ..figures.map(figure => stack(
      spacing: 5pt,
      small(figure.label),
      text(size: 17pt, bold(figure.value)),
      small(figure.interval),
      small(figure.reference),
    )),
  ))
}

#let words(section) = {
  if section.title != "" { heading(level: 2, section.title) }
  paragraph(section.answer, look: bold)
  paragraph(section.detail, look: small)
  key-figures(section.figures)
  section.findings.map(par).join()
}

#let stacked(pieces) = pieces.map(piece => block(breakable: false, above: 8pt, piece)).join()
#let height-of(body, width: half) = measure(body, width: width).height

// The pieces in their order, parted between two columns where these come out most even.
#let balanced(pieces) = {
  let heights = pieces.map(height-of)
  let taller(at) = calc.max(heights.slice(0, at).sum(), heights.slice(at).sum(default: 0pt))
  let at = range(1, pieces.len() + 1).sorted(key: taller).first()
  (height: taller(at), body: abreast(stacked(pieces.slice(0, at)), stacked(pieces.slice(at))))
}

// Narrow items have the words above them, or at the head of the left column if that is shorter.
#let set-line(items, said: none, footnote: "") = context {
  let note = paragraph(footnote, look: small)
  let above = if said != none { block(sticky: true, said) }
  if items.first().is_wide {
    let item = items.first()
    return above + block(breakable: item.is_tall, sticky: note != none, set-item(item)) + note
  }
  let pieces = items.map(set-item)
  let laid = balanced(pieces)
  if said != none {
    // With one item, the footnote has room under the words.
    let is-lone = items.len() == 1
    let beside = balanced((if is-lone { said + note } else { said }, ..pieces))
    if beside.height < laid.height + height-of(said, width: whole) {
      (laid, above) = (beside, none)
      if is-lone { note = none }
    }
  }
  above
  block(breakable: laid.height > tallest-unbroken, sticky: note != none, laid.body)
  note
}

#let set-across(section) = {
  if section.lines.len() == 0 { return words(section) + paragraph(section.footnote, look: small) }
  v(10pt, weak: true)
  let said = words(section)
  if section.figures.len() > 0 or section.answer + section.detail == "" {
    if said != none { block(sticky: true, said) }
    said = none
  }
  for (place, items) in section.lines.enumerate(start: 1) {
    set-line(
      items,
      said: if place == 1 { said },
      footnote: if place == section.lines.len() { section.footnote } else { "" },
    )
  }
}

#let set-in-half(section) = {
  block(words(section))
  section.lines.flatten().map(set-item).join()
  paragraph(section.footnote, look: small)
}

#let set-part(part) = {
  heading(part.title)
  for note in part.notes { block(sticky: part.lines.len() > 0, par(note)) }
  for sections in part.lines {
    if sections.len() == 2 {
      block(breakable: false, above: 10pt, abreast(..sections.map(set-in-half)))
    } else {
      set-across(sections.first())
    }
  }
  paragraph(part.others, look: small)
}

#let severities = (
  problem: text(fill: colors.bad)[Problem],
  warning: text(fill: colors.warning)[Warning],
  caution: text(fill: colors.warning)[Caution],
  note: text(fill: colors.accent)[Note],
)

#let findings(listed, in-full: true) = grid(
  columns: (44pt, 1fr),
  row-gutter: if in-full { 7pt } else { 5pt },
  ..listed
    .map(finding => (
      bold(severities.at(finding.severity)),
      if finding.title == "" { finding.evidence }
      else if in-full [#bold(finding.title) #finding.evidence]
      else { finding.title },
    ))
    .flatten(),
)

#let first-page(count, has-ranking: false) = {
  title(report.title)
  par(small((report.author, report.date).filter(each => each != "").join(", ")))

  heading[What was judged]
  paragraph(decision.files.join(", ", default: ""), look: bold)
  decision.summary.map(par).join()

  heading[Verdict]
  let required = decision.requirements
  if required != none {
    let color = if required.are_met { colors.good } else { colors.bad }
    par(text(size: 13pt, fill: color, bold(required.verdict)))
  }
  paragraph(decision.answer, look: it => text(size: if required == none { 13pt } else { 10pt }, bold(it)))
  paragraph(decision.detail)
  key-figures(decision.figures)
  if has-ranking { set-item(decision.ranked) }

  if required != none {
    heading[Requirements]
    set-table(required.table)
  }

  let total = decision.findings.len()
  if total > 0 or decision.checks != "" {
    heading[Findings]
    if total == 0 [Nothing was found.] else { findings(decision.findings.slice(0, count)) }
    if count < total { par(bold[#(total - count) more, none graver than these, follow this page.]) }
    paragraph(decision.checks, look: small)
  }

  heading[Conclusion]
  if decision.conclusion == "" { par(small[None has been written.]) } else { par(decision.conclusion) }
}

// The decision keeps to one page. The ranking gives way first, and then the least grave findings.
#context {
  let room = paper.height - margin.top - margin.bottom
  let fits(body) = measure(body, width: whole).height <= room
  let total = decision.findings.len()
  let most = calc.min(total, 20)
  let count = range(most, 0, step: -1).find(count => fits(first-page(count)))
  if count == none { count = most }
  let has-ranking = decision.ranked != none and count == total and fits(first-page(total, has-ranking: true))
  first-page(count, has-ranking: has-ranking)
  if decision.figures.len() > 0 { pagebreak(weak: true) }
  if count < total {
    heading[Further findings]
    findings(decision.findings.slice(count), in-full: report.has_every_finding_in_full)
  }
}

#report.parts.map(set-part).join()

#if report.appendix.len() > 0 {
  heading[Notes on the rows]
  report.appendix.map(item => set-line((item,))).join()
}

#if report.assumptions != none {
  heading[Inputs and assumptions]
  set-line((report.assumptions,))
}

#if report.methods.len() > 0 {
  heading[Methods]
  report.methods.map(method => par(small(method))).join()
}

#block(breakable: false, above: 15pt, {
  heading[Record and sign-off]
  for source in report.sources { par(small[#source.name: SHA-256 #source.fingerprint]) }
  if report.sources.len() == 0 { par(small[The data came from a program, and not from a file, so it has no fingerprint.]) }
  par(small[
    Written by ModelAcc #report.version on #report.date. Ranges are 95% intervals.
    #if report.is_abridged [Some detail is left out to save pages. The workbook has every table.]
    #if report.in_words.len() > 0 [
      These sections have lost their tables and plots: #report.in_words.join("; ").
    ]
  ])
  table(
    columns: (70pt, 1fr, 1fr, 80pt),
    rows: (auto, 24pt),
    align: bottom,
    column-gutter: 10pt,
    inset: (x: 0pt, y: 3pt),
    stroke: (x, y) => if x > 0 and y > 0 { (bottom: 0.5pt + colors.muted) },
    table.header(..([Role], [Name], [Signature], [Date]).map(small)),
    ..([Prepared by], [Validated by], [Approved by]).map(role => (role, [], [], [])).flatten(),
  )
  context [#metadata(here().page()) <last-page>]
})
