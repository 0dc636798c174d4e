#pragma once

#include <QList>
#include <QString>

namespace paceline {

struct Language {
    QString code; ///< Such as zh_CN.
    QString name; ///< In itself.
};

/// English first, then those with a catalogue.
QList<Language> languages();

/// Words all later text in that language; with an empty code, in the first of the user's that there is. Numbers and
/// dates keep following the user's locale. Call it on the main thread.
void useLanguage(const QString& code = {});
/// What useLanguage() was last given.
QString chosenLanguage();

} // namespace paceline
