from datetime import date

from deskwork.grading.setting import Setting
from deskwork.language.locales import LANGUAGES
from deskwork.language.names import Named

NAMES = {
    "en": [("Anna", "Shaw"), ("Bob", "Khan"), ("Clare", "Reid"), ("Anna", "Doyle")],
    "ru": [("Анна", "Орлова"), ("Борис", "Седов"), ("Вера", "Зуева"), ("Анна", "Фомина")],
    "zh": [("雅婷", "王"), ("志强", "李"), ("欣怡", "陈"), ("雅婷", "刘")],
}


def people(lang):
    """Three in the cast, and a namesake of the first who is not."""
    return [Named(given, family, position != 1, lang) for position, (given, family) in enumerate(NAMES[lang])]


def setting(lang="en", **more):
    return Setting(LANGUAGES[lang], date(2026, 6, 10), cast=people(lang)[:3], everyone=people(lang), **more)
