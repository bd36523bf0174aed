# What mail programs, news services and court reporters write around people's words, in the common languages.

header_fields:
  from: from, von, de, da, van, från, fra, od, от, от кого, lähettäjä, 发件人, 差出人
  date: >
    sent, date, gesendet, datum, envoyé, enviado, enviado el, enviada em, fecha, data, inviato, verzonden, skickat,
    sendt, dato, wysłano, отправлено, дата, lähetetty, 发送时间, 送信日時
  to: to, an, à, a, pour, para, aan, till, til, do, кому, vastaanottaja, 收件人, 宛先
  cc: cc, kopie, copie, kopia, dw, копия, 抄送
  subject: subject, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp, ämne, emne, temat, тема, aihe, 主题, 件名
  other: >
    bcc, reply-to, sent by, importance, priority, attachments, message-id, mime-version, content-type,
    content-disposition, content-transfer-encoding, organization, return-path

forward_marks: >
  original message, forwarded message, begin forwarded message, original appointment, reply message,
  ursprüngliche nachricht, original-nachricht, weitergeleitete nachricht, anfang der weitergeleiteten nachricht,
  message d'origine, message original, message transféré, début du message réexpédié, mensaje original,
  mensaje reenviado, inicio del mensaje reenviado, messaggio originale, messaggio inoltrato, mensagem original,
  mensagem encaminhada, oorspronkelijk bericht, doorgestuurd bericht, исходное сообщение, пересылаемое сообщение

wrote: >
  wrote, writes, schrieb, a écrit, escribió, ha scritto, escreveu, schreef, skrev, kirjoitti, napisał, napisała,
  napisał(a), pisze, написал, написала, написал(а), пишет, 写道

before_a_date: on, at, am, le, el, il, op, em, den, på, w dniu, dnia, in a message

sign_offs: >
  regards, best regards, kind regards, warm regards, best, best wishes, all the best, sincerely, yours sincerely,
  sincerely yours, yours faithfully, yours truly, yours, cheers, thanks, many thanks, thank you, cordialement,
  mit freundlichen grüßen, viele grüße, saludos, atentamente, cordiali saluti, met vriendelijke groet, с уважением

# What a byline calls its writer.
press_jobs: staff, writer, writers, reporter, reporters, correspondent, columnist, editor

# Labels that recur before a colon as speakers' names do.
other_form_labels: >
  note, notes, source, sources, example, name, address, title, description, summary, status, comment, comments,
  response, finding, recommendation, result, issue, problem, solution, warning, tip, update, contact, re, background,
  action, reason, purpose
