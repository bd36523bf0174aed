# Words that keyword search passes over or joins.

stop_words: >
  a, about, after, all, also, am, an, and, any, are, as, at, be, been, before, being, between, both, but, by, can,
  could, did, do, does, doing, during, each, for, from, had, has, have, having, he, her, here, hers, him, his, how, i,
  if, in, into, is, it, its, me, more, most, my, of, on, or, other, our, over, s, she, should, so, some, such, t,
  than, that, the, their, them, then, there, these, they, this, those, to, under, until, up, us, was, we, were, what,
  when, where, whether, which, while, who, whom, whose, why, will, with, would, you, your

# Question words are rare in documents, and would otherwise count as what a question is most about. Without accents.
other_stop_words: >
  combien, cual, cuando, cuantas, cuantos, donde, quand, quantos, que, quel, quelle, quelles, quels, quem, qui, quien,
  viele, wann, welche, wem, wer, wie, в, во, где, и, из, к, как, какая, какие, каков, какова, какое, какои, кем,
  когда, кому, кто, ли, на, о, по, почему, с, сколько, у, чем, что, الى, اين, على, عن, في, كم, كيف, لماذا, ما, ماذا,
  متى, من, هل, هو, هي

# Questions use a verb's plain form ("did it pay") where documents use its past, and a stemmer does not join these.
plain_forms:
  begin: began, begun
  buy: bought
  bring: brought
  build: built
  choose: chose, chosen
  give: gave, given
  grow: grew, grown
  hold: held
  keep: kept
  lead: led
  lend: lent
  lose: lost
  make: made
  meet: met
  pay: paid
  run: ran
  send: sent
  sell: sold
  spend: spent
  steal: stole, stolen
  teach: taught
  tell: told
  take: took, taken
  withdraw: withdrew, withdrawn
  win: won
  write: wrote, written
