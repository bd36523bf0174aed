# Words that hold a sentence together.

be: am, is, are, was, were, be, been, being

other_auxiliaries: has, have, had, having, do, does, did, will, would, shall, should, can, could, may, might, must

prepositions: >
  about, above, across, after, against, along, alongside, amid, among, amongst, around, as, at, before, behind, below,
  beside, between, beyond, by, despite, down, during, for, from, in, inside, into, near, of, off, on, onto, out,
  outside, over, per, since, through, throughout, till, to, toward, towards, under, until, up, upon, via, with, within

pronouns: i, you, he, she, it, we, they, there

determiners: a, an, the, this, that, these, those, my, your, his, her, its, our, their

contrasts: but, although, though, whereas, while, whilst, however, because

relatives: who, whom, whose, which, where, when

other_function_words: >
  and, or, so, than, then, yet, also, too, me, him, us, them, himself, herself, itself, themselves, what, why, how,
  whether, here, such, some, any, each, both, either, other, another, own, same, more, less, very, just, even, still,
  already, again, ever, well, s

# Words that English does not share with its neighbours, unlike "in", "was" or "of".
plainly_english: the, and, with, that, from, were, which, been, this, their, its, his, she, they, would, not

# Besides the short months.
other_abbreviations: >
  mr, mrs, ms, dr, prof, sen, rep, gov, gen, lt, col, sgt, capt, rev, st, mt, jr, sr, inc, ltd, co, corp, bros, no,
  nos, vs, v, approx, est, ca, mio, mrd

# Each verb with the forms that a stemmer cannot join to it.
irregular_verbs:
  become: became
  begin: began, begun
  break: broke, broken
  bring: brought
  build: built
  buy: bought
  catch: caught
  choose: chose, chosen
  come: came
  die: died
  draw: drew, drawn
  drive: drove, driven
  fall: fell, fallen
  fight: fought
  flee: fled
  fly: flew, flown
  give: gave, given
  go: went, gone
  grow: grew, grown
  hide: hid, hidden
  hold: held
  keep: kept
  know: knew, known
  lead: led
  leave: left
  lend: lent
  lose: lost
  make: made
  meet: met
  pay: paid
  rise: rose, risen
  run: ran
  say: said
  see: saw, seen
  seek: sought
  sell: sold
  send: sent
  shoot: shot
  shrink: shrank, shrunk
  sing: sang, sung
  sink: sank, sunk
  speak: spoke, spoken
  spend: spent
  steal: stole, stolen
  strike: struck
  take: took, taken
  teach: taught
  tell: told
  think: thought
  win: won
  withdraw: withdrew, withdrawn
  write: wrote, written
  beat: beaten
  get: got

irregular_plurals: people, men, women, children, staff, personnel, police, troops, feet

# "A met B" says the same as "B met A".
mutual_verbs: met, married, merged, partnered, agreed, collaborated, divorced, borders, negotiated, worked, starred

# They open a phrase that comes before a sentence's subject: "In May, Acme ...".
adverbial_openers: >
  in, on, at, by, as, during, after, before, since, following, under, for, from, between, however, but, and, also,
  meanwhile, separately, today, yesterday, later, earlier, last, according, although, while, when, because, if,
  additionally, specifically
