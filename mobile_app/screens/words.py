"""The words that more than one screen says."""

from notions.language import N_, _

_LONGEST_ON_A_BUTTON = 30

DONE = N_("Done")
CLOSE = N_("Close")
NEXT = N_("Next")
SEND = N_("Send")
GO_BACK = N_("Go back")
CHAPTERS = N_("Chapters")
MAP = N_("Map")
PROGRESS = N_("Progress")
MY_COURSES = N_("My courses")
REMIND_ME = N_("Remind me")
MY_PLAN = N_("My plan")
FROM_MY_TEACHER = N_("From my teacher")
YOUR_TEST = N_("Your test")
YOUR_GOAL = N_("Your goal")
NOT_FINISHED = N_("Not finished")
UP_NEXT = N_("Up next")
ESSENTIAL = N_("The Essential")
PRACTICE = N_("Practice")
START_QUIZ = N_("Start the quiz")
START_HARDER = N_("Start a harder quiz")
FINISH_QUIZ = N_("Finish my quiz")
CHECK = N_("Check")
NEXT_QUESTION = N_("Next question")
QUESTION_NUMBER = N_("Question {number} of {count}")
SEE_RESULT = N_("See my result")
HAND_IN_NOW = N_("Hand it in now")
BEFORE_YOU_START = N_("Before you start")
START_PRACTISING = N_("Start practising")
TAP_TO_PRACTISE = N_("Tap one to practise it.")
NO_QUESTIONS_YET = N_("This chapter has no questions yet.")

SIGN_IN = N_("Sign in")
SIGN_IN_AGAIN = N_("Sign in again")
SIGNED_OUT = N_("Sign in again to reach your school.")
SIGN_OUT = N_("Sign out")
SWITCH_STUDENT = N_("Switch student")
CHANGE_ADDRESS = N_("Change the school's address")
LANGUAGE = N_("Language")
USERNAME = N_("Username")
PASSWORD = N_("Password")
PASSWORD_NOW = N_("Your password now")
NEW_PASSWORD = N_("New password")
PASSWORD_AGAIN = N_("The same password again")
PASSWORDS_DIFFER = N_("The two passwords are not the same.")
SAVE_PASSWORD = N_("Save my password")
FORGOT_PASSWORD = N_("I forgot my password")
NO_MATCH = N_("That username and password do not match.")
CLASS_CODE = N_("Class code")
RESET_CODE = N_("Reset code")
PAIRING_CODE = N_("Pairing code")
JOIN_A_CLASS = N_("Join a class")
JOIN_THE_CLASS = N_("Join the class")
ASK_FOR_RESET_CODE = N_("Ask your teacher for a reset code. You will lose none of your answers.")
HAVE_CLASS_CODE = N_("I have a class code")
JOIN_YOUR_SCHOOL = N_("Join your school")

# Only the server's pages say these.
MY_ACCOUNT = N_("My account")
PAIR_A_PHONE = N_("Pair a phone")
USE_RESET_CODE = N_("Use a reset code")
FORGOTTEN_PASSWORD = N_("Forgotten password")
OPEN_ON_PHONE = N_("Open Cinq on this phone")
OPEN_IN_NEW_TAB = N_("Open Cinq in a new tab")
OPEN_FROM_COURSE = N_("Open Cinq from your course")
COULD_NOT_OPEN = N_("Cinq could not open")
SWITCHED_OFF = N_("Your Cinq account is switched off. Ask your school.")
LINK_ACCOUNTS = N_("Link your accounts")
SCHOOL_ACCOUNT = N_("Use my school account")


def grade_name(grade: int) -> str:
    return _("Grade {grade}").format(grade=grade)


def go_to(chapter: str) -> str:
    """A long title is cut, after a word if it has several, so that the button keeps its size."""
    if len(chapter) > _LONGEST_ON_A_BUTTON:
        start = chapter[:_LONGEST_ON_A_BUTTON]
        chapter = f"{start.rpartition(' ')[0] or start}…"
    return _("Go to “{chapter}”").format(chapter=chapter)


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def declined_words(reason: str) -> str:
    """Why the server would not make or change an account."""
    words = {
        "class_code": _("No class has that code. Check it, or ask your teacher."),
        "full": _("That class is full. Ask your teacher."),
        "name": _("That name is too long, or has a sign that cannot be used."),
        "pairing_code": _("That pairing code is wrong, used or too old. Get a new one in your browser."),
        "reset_code": _("That code is not for that username, or is used or too old. Ask your teacher."),
        "taken": _("That username is taken. Choose another or, if it is yours, give its password."),
        "username": _("Choose a short username, made of letters and digits."),
        "weak_password": _("That password is too easy to guess. Use 8 characters or more, and not a common word."),
        "wrong_password": _("That is not your password."),
    }
    return words[reason]
