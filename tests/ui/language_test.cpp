// Tests that stored messages are shown in the viewer's language, and that each page fits in each language.

#include "core/support/json_codec.h"
#include "core/support/language.h"
#include "tests/support/generated_run.h"
#include "tests/ui/window_fixture.h"

namespace paceline {

class LanguageTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void aStoredMessageIsTranslatedWithItsArguments() {
        const Message cause =
            message("no_python", "There is no interpreter at %1. Correct the host's python.").arg("%2");
        const QJsonObject stored = toJson(message("located", "Rank %1 on %2: %3").arg(1).arg("box").arg(cause));
        const auto restore = qScopeGuard([] { useLanguage("en"); });
        useLanguage("de");
        const QString worded = wording(fromJson<Message>(stored));
        QVERIFY2(worded.startsWith("Rang 1") && worded.endsWith(wording(cause)) && !worded.contains("There is"),
                 qPrintable(worded));
        QCOMPARE(fromJson<Message>(stored).english(), "Rank 1 on box: " + cause.english());
    }

    void everyPageFitsASmallScreenInEveryLanguage() {
        const GeneratedRun generated{
            .ranks = 3, .steps = 2'000, .rounds = 100, .timedRounds = 50, .hasIncidents = true};
        const QString run = generated.write(QDir::homePath() + "/spoken").path();
        const auto restore = qScopeGuard([] { useLanguage("en"); });
        QSet<QString> words;
        for (const Language& language : languages()) {
            useLanguage(language.code);
            window_ = std::make_unique<MainWindow>(theme_, launcher_);
            window_->show();
            window_->open(file_);
            window_->open(run);
            QTRY_VERIFY_WITH_TIMEOUT(child("change").isEnabled(), timeoutMs);
            words << state();
            for (const char* page : {"start", "configure", "hosts", "monitor", "runs"}) {
                click(page);
                QApplication::processEvents();
                const QSize minimum = window_->minimumSizeHint();
                QVERIFY2(
                    minimum.width() <= 1280 && minimum.height() <= 720,
                    qPrintable(
                        QString("%1 %2: %3 x %4").arg(language.code, page).arg(minimum.width()).arg(minimum.height())));
            }
        }
        QCOMPARE(words.size(), languages().size());
    }
};

const bool hasLanguageTest = registerTest<LanguageTest>();

} // namespace paceline

#include "language_test.moc"
