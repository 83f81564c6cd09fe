"""Words that carry no topic.

The published English and Spanish lists drop "work", "web" and "trabajo", and know nothing of "uh".
So these two hold only function words, the halves of contractions and the fillers of speech.
"""

ENGLISH = """
a an the this that these those each every either neither some any no all both few many much more most
less least other others another such own same several enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones
who whom whose which what when where why how whatever whoever whichever whenever wherever however
someone somebody something somewhere somehow anyone anybody anything anywhere anyway
everyone everybody everything everywhere nobody nothing nowhere none
am is are was were be been being have has had having do does did doing done get gets got getting
can cannot could may might must shall should will would ought let
s t d m ll re ve ain aren couldn didn doesn don hadn hasn haven isn mustn needn shouldn wasn weren wouldn
about above across after against along among around as at before behind below beside besides between
beyond by despite down during except for from in inside into of off on onto out outside over per
since than through throughout till to toward towards under until up upon via with within without
and but or nor so yet if because although though unless whereas whether while then therefore thus hence
again almost already also always else even ever here there just maybe never not now often once only
perhaps quite rather sometimes still too very etc
actually ah alright aw basically cause eh em er erm gonna gotta ha hm hmm huh kay kinda like mhm mm mmm
nah nope oh ok okay ooh oops really sorta uh uhm um wanna well wow yeah yep yes yup
"""

SPANISH = """
el la lo los las un una uno unos unas al del este esta esto estos estas ese esa eso esos esas
aquel aquella aquello aquellos aquellas cada todo toda todos todas otro otra otros otras mismo misma
mismos mismas algún alguno alguna algunos algunas ningún ninguno ninguna mucho mucha muchos muchas
poco poca pocos pocas tanto tanta tantos tantas varios varias cualquier tal algo alguien nada nadie
yo me mí conmigo tú te ti contigo vos usted ustedes él ella ello ellos ellas le les se sí
nos nosotros nosotras os vosotros vosotras mi mis tu tus su sus mío mía míos mías tuyo tuya tuyos tuyas
suyo suya suyos suyas nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras
que qué quien quién quienes quiénes cual cuál cuales cuáles cuyo cuya como cómo cuando cuándo
donde dónde cuanto cuánto
ser soy eres es somos sois son era eras éramos eran fui fue fuimos fueron sea sean será serán sería
sido siendo estar estoy estás está estamos estáis están estaba estaban estuvo esté estén
haber he has ha hemos habéis han hay había habían hubo haya habrá habría habido
tener tengo tienes tiene tenemos tenéis tienen tenía tenían tuvo puedo puede podemos pueden
voy vas va vamos van
a ante bajo con contra de desde durante en entre hacia hasta mediante para por según sin sobre tras
y e o u ni pero sino porque pues aunque si mientras entonces
no ya muy más menos tan también tampoco solo sólo aún aun así aquí ahí allí acá allá ahora antes
después luego siempre nunca casi además quizá quizás
ah ajá bien bueno eh em mm mmm oh ok vale
"""


def stop_words(code: str) -> list[str]:
    if own := {"en": ENGLISH, "es": SPANISH}.get(code):
        return own.split()
    import stopwordsiso

    return list(stopwordsiso.stopwords(code))
