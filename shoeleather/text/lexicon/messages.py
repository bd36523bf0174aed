"""What mail programs, news services and court reporters write around people's words, in the common languages."""

from shoeleather.text.lexicon import labelled, words

HEADER_FIELDS = labelled(
    {
        "from": "from von de da van från fra od от от_кого lähettäjä 发件人 差出人",
        "date": """sent date gesendet datum envoyé enviado enviado_el enviada_em fecha data inviato verzonden skickat
            sendt dato wysłano отправлено дата lähetetty 发送时间 送信日時""",
        "to": "to an à a pour para aan till til do кому vastaanottaja 收件人 宛先",
        "cc": "cc kopie copie kopia dw копия 抄送",
        "subject": "subject betreff objet sujet asunto assunto oggetto onderwerp ämne emne temat тема aihe 主题 件名",
        "other": """bcc reply-to sent_by importance priority attachments message-id mime-version content-type
            content-disposition content-transfer-encoding organization return-path""",
    }
)
FORWARD_MARKS = words("""
    original_message forwarded_message begin_forwarded_message original_appointment reply_message
    ursprüngliche_nachricht original-nachricht weitergeleitete_nachricht anfang_der_weitergeleiteten_nachricht
    message_d'origine message_original message_transféré début_du_message_réexpédié mensaje_original mensaje_reenviado
    inicio_del_mensaje_reenviado messaggio_originale messaggio_inoltrato mensagem_original mensagem_encaminhada
    oorspronkelijk_bericht doorgestuurd_bericht исходное_сообщение пересылаемое_сообщение
""")
WROTE = words("""
    wrote writes schrieb a_écrit escribió ha_scritto escreveu schreef skrev kirjoitti napisał napisała napisał(a) pisze
    написал написала написал(а) пишет 写道
""")
BEFORE_A_DATE = words("on at am le el il op em den på w_dniu dnia in_a_message")
SIGN_OFFS = words("""
    regards best_regards kind_regards warm_regards best best_wishes all_the_best sincerely yours_sincerely
    sincerely_yours yours_faithfully yours_truly yours cheers thanks many_thanks thank_you cordialement
    mit_freundlichen_grüßen viele_grüße saludos atentamente cordiali_saluti met_vriendelijke_groet с_уважением
""")
# What a byline calls its writer.
PRESS_JOBS = words("staff writer writers reporter reporters correspondent columnist editor")
# Labels that recur before a colon as speakers' names do.
FORM_LABELS = frozenset(HEADER_FIELDS) | words("""
    note notes source sources example name address title description summary status comment comments response finding
    recommendation result issue problem solution warning tip update contact re background action reason purpose
""")
