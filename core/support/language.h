#pragma once

// Chooses the language of the programs' texts.

#include <QList>
#include <QString>

namespace paceline {

/// A language that Paceline speaks.
struct Language {
    QString code; ///< Such as zh_CN.
    QString name; ///< The name in the language itself, such as Deutsch.
};

/// English comes first, and then the languages that have a translation catalogue.
QList<Language> languages();

/// Translates all later texts into the language `code`. An empty code picks the first of the user's preferred languages
/// that Paceline speaks. Numbers and dates keep following the user's locale. Call it on the main thread.
void useLanguage(const QString& code = {});
/// The code that useLanguage() was last given.
QString chosenLanguage();

} // namespace paceline
