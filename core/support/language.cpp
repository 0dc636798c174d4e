#include "core/support/language.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

namespace paceline {
namespace {

/// The first of the user's preferred languages that Paceline speaks, or else English.
QString preferredLanguage() {
    for (const QString& name : QLocale::system().uiLanguages()) {
        const QLocale wanted(name);
        for (const Language& language : languages()) {
            const QLocale offered(language.code);
            if (offered.language() == wanted.language() && offered.script() == wanted.script()) {
                return language.code;
            }
        }
    }
    return "en";
}

void installCatalogue(const QString& file) {
    auto* catalogue = new QTranslator(qApp);
    if (catalogue->load(file)) {
        QCoreApplication::installTranslator(catalogue);
    }
}

} // namespace

QList<Language> languages() {
    return {{"en", "English"}, {"de", "Deutsch"}, {"zh_CN", "简体中文"}};
}

QString chosenLanguage() {
    return qApp->property("language").toString();
}

void useLanguage(const QString& code) {
    qApp->setProperty("language", code);
    qDeleteAll(qApp->findChildren<QTranslator*>(Qt::FindDirectChildrenOnly));
    const QString chosen = code.isEmpty() ? preferredLanguage() : code;
    // Qt's own catalogue translates the buttons of its dialogs.
    installCatalogue(QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_" + chosen);
    installCatalogue(":/translations/paceline_" + chosen);
}

} // namespace paceline
