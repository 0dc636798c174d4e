// Tests logged texts, images and tokens per second in Monitor and in reports. The journals are written here, so that
// they can be long or hostile. tests/e2e/test_media.py has real runs.

#include "tests/support/generated_run.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/chart_kinds.h"
#include "ui/figures/tables.h"
#include "ui/monitor/media_pane.h"
#include "ui/report/report.h"

namespace paceline {

class MediaTest : public WindowFixture {
    Q_OBJECT

    static RunDirectory newRun() {
        return GeneratedRun{.ranks = 2, .steps = 400, .rounds = 40, .timedRounds = 20}.write(
            QDir::home().filePath(QTest::currentTestFunction()));
    }
    static void append(const QString& journal, const QList<QJsonObject>& events) {
        Records records;
        for (const QJsonObject& event : events) {
            records.events.push_back(QJsonDocument(event).toJson(QJsonDocument::Compact).toStdString());
        }
        JournalAppender(toPath(journal)).append(records);
    }
    static void log(const RunDirectory& run, int rank, const QList<QJsonObject>& events, int attempt = 1) {
        append(run.rankFile(attempt, rank, "journal"), events);
    }
    static QJsonObject text(const QString& name, int step, const QString& content) {
        return {{"type", "media"}, {"name", name}, {"step", step}, {"text", content}};
    }
    static QJsonObject image(const QString& name, int step, const QImage& content, const char* format = "PNG") {
        QBuffer bytes;
        content.save(&bytes, format);
        return {{"type", "media"}, {"name", name}, {"step", step}, {"png", QString(bytes.data().toBase64())}};
    }
    static QImage filled(int side, QColor colour) {
        QImage content(side, side, QImage::Format_RGB32);
        content.fill(colour);
        return content;
    }
    /// The window follows only the supervisor's journal of a run that is over.
    static void wakeViewers(const RunDirectory& run) { append(run.journal(), {{{"type", "unknown"}}}); }

    QTabWidget& tabs() { return child<QTabWidget>("detailTabs"); }
    int mediaTab() { return tabs().indexOf(&child("mediaPane")); }
    QTableView& grid() { return child<QTableView>("mediaGrid"); }
    QModelIndex cell(int row, int column) { return grid().model()->index(row, column); }
    void openMediaOf(const RunDirectory& run) {
        window_->open(run.path());
        QTRY_VERIFY(tabs().isTabVisible(mediaTab()));
        tabs().setCurrentIndex(mediaTab());
    }

private Q_SLOTS:
    void theTabAppearsAndShowsTheNamesSideBySideAsPlainText() {
        const RunDirectory run = newRun();
        window_->open(run.path());
        QTRY_COMPARE(state(), "Finished");
        QVERIFY(!tabs().isTabVisible(mediaTab()));

        const QString longText = "<h1>A</h1>\n\tb \x1b[2J " + QString(QChar(0x202e)) + QString("word ").repeated(3000);
        log(run, 1, {text("<i>R&D</i>", 0, "from rank 1"), text("<i>R&D</i>", 10, longText)});
        log(run, 0, {text("<i>R&D</i>", 0, "first call"), text("<i>R&D</i>", 0, "from rank 0")});
        log(run, 0, {image("picture", 10, filled(8, Qt::red))});
        wakeViewers(run);
        openMediaOf(run);
        QTRY_COMPARE(grid().model()->rowCount(), 2);
        QCOMPARE(tabs().tabText(mediaTab()), "Texts and images");
        QVERIFY(!child("timeline").isVisible());
        QCOMPARE(cell(0, 0).data().toString(), "from rank 0");
        const QString tip = grid().model()->headerData(0, Qt::Horizontal, Qt::ToolTipRole).toString();
        QCOMPARE(QTextDocumentFragment::fromHtml(tip).toPlainText(), "<i>R&D</i>");
        const QPoint insideThumbnail = grid().visualRect(cell(1, 1)).topLeft() + QPoint(40, 40);
        QCOMPARE(grid().viewport()->grab().toImage().pixelColor(insideThumbnail), QColor(Qt::red));

        QTest::mouseClick(grid().viewport(), Qt::LeftButton, {}, grid().visualRect(cell(1, 0)).center());
        const QString shown = child<QPlainTextEdit>("mediaText").toPlainText();
        QCOMPARE(shown, "<h1>A</h1>\n\tb \\x1b[2J \\u202e" + QString("word ").repeated(3000));
        QTest::keyClick(&grid(), Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), shown);

        // A new step leaves the selection alone.
        log(run, 0, {text("<i>R&D</i>", 20, "later")});
        wakeViewers(run);
        QTRY_COMPARE(grid().model()->rowCount(), 3);
        QVERIFY(child("mediaText").isVisible());
        QTest::keyClick(&grid(), Qt::Key_Right);
        QVERIFY(child("mediaImage").isVisible() && !child("mediaText").isVisible());
        click("copyMedia");
        QCOMPARE(QGuiApplication::clipboard()->image().size(), QSize(8, 8));
        click("closeMedia");
        QVERIFY(!child("mediaImage").isVisible());
        tabs().setCurrentIndex(0);
        QVERIFY(child("timeline").isVisible());
    }

    void aResumeFromAnEarlierStepReplacesWhatCameAfterIt() {
        const RunDirectory run = newRun();
        log(run, 0, {text("a", 0, "old 0"), text("a", 100, "old 100"), text("a", 200, "old"), text("b", 300, "old")});
        const QJsonObject layout = {{"ranks", QJsonArray{QJsonObject(), QJsonObject()}}};
        append(run.journal(), {{{"type", "attempt"}, {"number", 2}}, {{"type", "launch"}, {"layout", layout}}});
        QDir().mkpath(run.attempt(2));
        log(run, 1, {{{"type", "ready"}, {"step", 100}}, text("a", 100, "new 100"), text("a", 150, "new 150")}, 2);
        const std::vector<MediaSeries> media = RunData::load(run).media();
        QCOMPARE(media.size(), size_t{1});
        QStringList texts;
        for (const auto& [step, place] : media.front().byStep) {
            texts << loadMedia(run, place).text;
        }
        QCOMPARE(texts, (QStringList{"old 0", "new 100", "new 150"}));
    }

    void onlyPngFilesOfABoundedSizeAreDecoded() {
        const RunDirectory run = newRun();
        QJsonObject truncated = image("bad", 2, filled(64, Qt::red));
        truncated["png"] = truncated["png"].toString().left(80);
        log(run, 0, {image("bad", 0, filled(8, Qt::red), "BMP"), image("bad", 1, filled(2049, Qt::red)), truncated});
        const MediaSeries series = RunData::load(run).media().at(0);
        QCOMPARE(series.byStep.size(), size_t{3});
        for (const auto& [step, place] : series.byStep) {
            QCOMPARE(loadMedia(run, place).text, "This image is damaged or too large.");
        }
        QVERIFY(QFile::remove(run.rankFile(1, 0, "journal")));
        QVERIFY(loadMedia(run, series.byStep.at(0)).text.contains("can no longer be read"));
    }

    void aLongRunOpensAtItsLastStepAndItsReportStaysSmall() {
        const RunDirectory run = newRun();
        Chance chance;
        QList<QJsonObject> events;
        for (int step = 0; step <= 20'000; ++step) {
            events << text("often", step, QString("answer %1.").arg(step));
        }
        QImage noise(400, 400, QImage::Format_RGB32);
        for (int pixel = 0; pixel < 400 * 400; ++pixel) {
            noise.setPixel(pixel / 400, pixel % 400, static_cast<uint>(chance.from(0, 0xffffff)));
        }
        QJsonObject noisy = image("noise", 0, noise);
        for (int step = 1000; step <= 10'000; step += 1000) {
            noisy["step"] = step;
            events << noisy;
        }
        log(run, 0, events);
        openMediaOf(run);
        QTRY_COMPARE(grid().model()->rowCount(), 20'001);
        QTRY_COMPARE(grid().rowAt(grid().viewport()->height() - 1), 20'000);
        child<QComboBox>("mediaSteps").setCurrentText("First and latest");
        QCOMPARE(grid().model()->rowCount(), 4);
        child<QComboBox>("mediaNames").setCurrentText("often");
        QCOMPARE(cell(0, 0).data().toString() + cell(1, 0).data().toString(), "answer 0.answer 20000.");

        const QString path = QDir::home().filePath("long.html");
        writeReport({run}, path);
        const QByteArray html = readFile(path);
        QVERIFY(html.size() < maxReportBytes);
        QCOMPARE(html.count("<img "), 8);
        QCOMPARE(html.count("<td>answer "), 8);
        QVERIFY(html.contains("answer 0.") && html.contains("answer 20000.") && html.contains("Monitor shows all"));
    }

    void tokensPerSecondAreTheThroughputOnlyIfTheEngineCountedThem() {
        const RunDirectory run = newRun();
        const auto addSpeed = [&](int rank, double speed) {
            Records records;
            records.batches = {{"tokens_per_second", rank, {{10, 2.1, speed}, {20, 2.2, speed}}}};
            JournalAppender(toPath(run.rankFile(1, std::max(0, rank), "journal"))).append(records);
        };
        const auto hasUsersChart = [](const RunData& data) {
            return chartGroups({&data})[2].charts.contains(ChartChoice{ChartKind::Custom, "tokens_per_second"});
        };
        addSpeed(wholeRun, 900);
        const RunData own = RunData::load(run);
        QVERIFY(hasUsersChart(own));
        QCOMPARE(Figures::tiles(own, Summary(own)).first().aside, "samples/s");

        addSpeed(0, 600);
        addSpeed(1, 0.25);
        QVERIFY(!hasUsersChart(RunData::load(run)));
        window_->open(run.path());
        QTRY_COMPARE(child<QLabel>("tile0").text(), "900");
        QCOMPARE(child("chart0").accessibleName(), "Token throughput");
        auto& ranks = child<QTableWidget>("rankTable");
        QCOMPARE(ranks.horizontalHeaderItem(2)->text() + ranks.item(1, 2)->text(), "Tokens/s0.250");
    }

    void progressCopesWithAnUnknownLengthAndAnEarlyEnd() {
        const auto timeTileAfter = [](const QByteArray& ready, const QList<QByteArray>& later) {
            RunData data(RunDirectory::open(QDir::home().filePath(QTest::currentTestFunction())));
            JournalUpdate supervisor;
            supervisor.supervisorEvents = {
                parseSupervisorEvent(R"({"type": "attempt", "number": 1, "settings": {"training": {"epochs": 10}}})")};
            JournalUpdate rank{.source = JournalSource::Rank, .attempt = 1};
            const QByteArray progress = R"({"type": "progress", "step": 25, "epoch": 2, "train_seconds": 5})";
            for (const QByteArray& event : QList{ready, progress} + later) {
                rank.rankEvents.push_back(parseRankEvent(event.toStdString()));
            }
            data.apply({.journals = {supervisor, rank}, .supervised = true});
            const Tile tile = Figures::tiles(data, Summary(data)).last();
            return tile.label + ", " + tile.aside;
        };
        newRun();
        QCOMPARE(timeTileAfter(R"({"type": "ready", "total_steps": 0})", {}), "Time, trained");
        const QByteArray ready = R"({"type": "ready", "total_steps": 100, "steps_per_epoch": 10})";
        QCOMPARE(timeTileAfter(ready, {R"({"type": "last_step", "step": 25})"}), "Epoch 3 of 10, left");
    }
};

const bool hasMediaTest = registerTest<MediaTest>();

} // namespace paceline

#include "media_test.moc"
