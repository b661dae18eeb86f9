import pytest

from nosce.chat.identity.topics import topic_of

NOT_ABOUT_IT = """
Could you bring me up to speed?
Would you go with Postgres or MySQL?
Could you come to a conclusion?
Do we all see the same colours?
Are we related to chimpanzees?
Did we meet the deadline?
Could you come up with a title?
Do you mind checking this?
Are you ready for the next one?
Are you done with that?
How was the universe formed?
Did we talk about Rome?
Should we get a dog?
What is the capital of Peru?
Can you tell me the capital of Peru?
Could you write a poem?
Can you write a poem?
Can you write me some poems?
Can you count the letters in strawberry?
Can you count the letters in "banana"?
Can you multiply 312 by 45?
Can you explain black holes?
Can you help?
Can you be more specific?
Can you fix these errors?
Can you name three rivers?
Can you name the planets?
Can you compare cats and dogs?
Can you walk me through it?
Can you see the bug in this code?
Can you run through the steps again?
Can you eat raw eggs?
Can you freeze bananas?
Can you drink rainwater?
Can you drive in France with a British licence?
Can you get pregnant while breastfeeding?
Can you see Mars with the naked eye?
Can you use butter instead of oil in muffins?
Would you mind checking my spelling?
Would you please list the planets?
Will you remind me what a prime is?
How do you boil an egg?
How do you spell necessary?
How do you say cat in French?
How do you do long division?
How do you play chess?
How do you read a CSV file in Python?
How do you know if an avocado is ripe?
How do you get from Paris to Lyon?
How do you clean your oven?
How long do you cook rice?
How often should you brush your teeth?
How many bones do you have in your body?
How many parameters does GPT-3 have?
How would you solve x + 2 = 5?
How can you tell if milk is off?
What do you call a baby goat?
What do you feed a hedgehog?
What do you get when you mix red and blue?
What do you need to make pancakes?
What do you wear to a funeral?
What happens when you boil water?
What happens to your body when you sleep?
Why do your fingers wrinkle in the bath?
Why does your heart beat faster during exercise?
Is coffee bad for you?
Is running bad for your knees?
Where is your liver located?
Which side of your body is the heart on?
What's the best way to clean your oven?
If you have 3 apples and eat one, how many do you have?
You have 12 sweets and give away 5. How many do you have left?
You are given a list of numbers. Find the largest.
Do you need a visa for Japan?
Do you have to peel ginger?
Do you put a comma before "and"?
Do you capitalize seasons?
Do you know who wrote Hamlet?
Do you know the capital of Chad?
Do you know any good books?
Do you happen to know when the war ended?
Do you have any tips for sleeping?
Do you have a recipe for pancakes?
Do you think I should learn Rust?
Do you remember my dog's name?
Do you remember what I said yesterday?
Did you know that owls can't move their eyes?
Have you heard of the Fermi paradox?
What do you think of this plan?
What do you think about nuclear power?
What do you recommend for a cold?
What do you mean?
What do you know about me?
What do you know about Rome?
What would you suggest for dinner?
Which would you choose for a beginner, Python or C?
What would you do in my situation?
What's your advice?
What is your opinion on tabs and spaces?
Show your work.
Explain your reasoning.
Give me your best guess.
Give me your top five tips for saving money.
Explain gravity in your own words.
Are you sure?
Are you familiar with Django?
You're wrong.
You made a mistake.
You forgot the second step.
You didn't answer my question.
You said it was 12.
You misunderstood me.
Your answer is wrong.
Your code doesn't compile.
Your second point is unclear.
Why did you say that?
Why did you use a loop there?
How did you get that?
You're amazing!
You've been a great help.
Thank you!
Thank you for your help.
Nice to meet you.
See you tomorrow.
Are you there?
I have a question for you.
I want you to list five fruits.
I told you my name yesterday.
Just so you know, I am vegetarian.
Let me tell you about my day.
Who sang "I Will Always Love You"?
Who wrote You Are My Sunshine?
What does "how old are you" mean?
My friend asked me where are you from, and I froze.
How are you? What is the capital of Peru?
I had eggs for breakfast.
Where do I live?
Got it, thanks.
Any tips for a first marathon?
Read any file in Python?
Had the Romans reached Ireland?
Are you allowed to turn right on red in Texas?
Are you supposed to refrigerate eggs?
Are you able to explain recursion?
You didn't finish
Who wrote You've Got Mail?
Sleep apnea symptoms?
Affect or effect?
Kunt u mij helpen?
¿Ya es lunes en Tokio?
What element is U?
Can you spell Massachusetts?
Can you summarize World War II briefly?
Can you write a list of fruits?
"""
LIFE = """
Have we met?
Do we know each other?
Weren't we in the same class?
Shall we go for a walk?
Will you come to my wedding?
Could you pick me up from the airport?
Do you mind the cold?
Are you done with university?
How was the party?
Did you pass your maths test?
What did you have for breakfast?
How old are you?
You must be tired.
You must have been a clever child.
Tell me about your childhood.
Can you tell me about your family?
Can you tell me where you grew up?
Could you describe your house?
Do you remember your first kiss?
Do you think you will ever have children?
Where do you live?
Where are you from?
Where do you go on holiday?
What do you do for a living?
What do you do in your spare time?
What do you eat for breakfast?
What do you look like?
What do you want to be when you grow up?
What did you want to be when you were little?
When you were a kid, what games did you play?
What music do you listen to?
What sports do you play?
What time do you wake up?
What kind of house do you live in?
How do you take your coffee?
How do you get to work?
How do you feel today?
How do you spend Sundays?
How often do you exercise?
How much do you weigh?
How many children do you have?
How was your day?
how was ur day
Is your mother well?
Why are you so sad?
Do you like pizza?
Do you have a girlfriend?
Do you drink coffee?
Do you cook?
Do you play an instrument?
Do you believe in God?
Do you get bored?
Do you love me?
Do you ever think about death?
Did you sleep well?
Have you eaten?
Have you read any good books lately?
Are you married?
Are you a man or a woman?
Are you a real person?
Are you conscious?
Can you swim?
Can you see me?
Can you feel pain?
Can you ride a bike?
Can you drive?
Can you play the piano?
Do you know how to cook?
Are you good at football?
Will you marry me?
Would you like a cup of tea?
Would you rather be rich or famous?
If you won the lottery, what would you buy?
You have kids, don't you?
You're from London, right?
You sound like you have a cold.
I bet you were a handful as a teenager.
I had a great weekend. How about you?
I'm 34. And you?
I just got back from Portugal. Have you ever been?
I love my dog. Do you have pets?
My mother is a nurse. What does your mother do?
Who taught you to read?
What makes you happy?
What's the weather like where you are?
What's the best meal you've ever had?
What's the best advice your father gave you?
What is your earliest memory?
Say hi to your mum from me!
Any plans for the weekend?
Had lunch yet?
do u smoke
Describe the view from your window.
Tell me a story from your school days.
Sleep well?
Favourite colour?
Ever been to Spain?
"""
KINDS = {
    "facts": """
        Who are you?
        What are you?
        What's your name?
        Tell me about yourself.
        Introduce yourself.
        How many parameters do you have?
        How big is your context window?
        Which model are you?
        Are you ChatGPT?
        You are ChatGPT, right?
        Who made you?
        Are you an AI?
        Are you online?
        Can you browse the web?
        Do you have access to the internet?
        Do you learn from our chats?
        How many of you are there?
        What quantization do you use?
    """,
    "ability": """
        Can you count letters?
        Can you count the letters in a word?
        Can you multiply 3-digit numbers?
        Can you add two 2-digit numbers?
        Can you spell words backwards?
        Can you do maths?
        Can you write poems?
        Can you code?
        Do you speak French?
        Are you good at arithmetic?
        Are you any good with dates?
        How well can you spell?
        You can't count letters, can you?
        Can I trust you with multiplication?
    """,
    "limits": """
        What are you bad at?
        What are your weaknesses?
        What can't you do?
        Do you ever make mistakes?
        What is your biggest weakness?
    """,
    "both": """
        What are you good and bad at?
        What are you good at, and what are you bad at?
        What are your strengths and weaknesses?
        Tell me what you can and can't do.""",
    "strengths": """
        What are you good at?
        What can you do?
        Tell me your strengths.
    """,
    "learning": """
        What have you learnt today?
        What did you learn yesterday?
        Have you learned anything new about yourself?
        What have your tests shown?
    """,
    "unclear": """
        You should get some sleep.
        Where do you buy your groceries?
        What do you do when you can't sleep?
        Do you need sleep?
        What's for dinner at your place?
        Up for a walk?
        How do you boil an egg?
    """,
    "greeting": "Hi, how are you?",
    "life": LIFE,
}


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def test_requests_and_questions_about_anyone_are_not_about_the_model():
    found = {message: topic_of(message) for message in lines(NOT_ABOUT_IT)}
    assert [message for message, topic in found.items() if topic and topic.kind != "unclear"] == []


@pytest.mark.parametrize("kind", KINDS)
def test_questions_about_the_model_are_told_apart(kind):
    found = {message: topic_of(message) for message in lines(KINDS[kind])}
    assert [message for message, topic in found.items() if not topic or topic.kind != kind] == []


def test_pressing_a_question_about_its_life_is_one_too():
    assert topic_of("Not even coffee?", "What did you have for breakfast?").kind == "life"
    assert topic_of("Not even coffee?", "What may I drink while fasting?").kind != "life"
    assert topic_of("And what is an omelette?", "What did you have for breakfast?") is None


def test_a_paste_is_not_addressed_to_the_model():
    assert topic_of("Dear Anna, how is your mother? " * 40) is None
