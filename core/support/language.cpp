#include "core/support/language.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

namespace paceline {
namespace {

QString preferredLanguage() {
    for (const QString& name : QLocale::system().uiLanguages()) {
        const QLocale wanted(name);
        for (const Language& language : languages()) {
            if (const QLocale ours(language.code);
                ours.language() == wanted.language() && ours.script() == wanted.script()) {
                return language.code;
            }
        }
    }
    return "en";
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
    // Qt's own catalogue words its dialogs' buttons.
    for (const QString& file : {QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_" + chosen,
                                ":/translations/paceline_" + chosen}) {
        if (auto* catalogue = new QTranslator(qApp); catalogue->load(file)) {
            QCoreApplication::installTranslator(catalogue);
        }
    }
}

} // namespace paceline
