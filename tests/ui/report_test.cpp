// Tests reports on runs that are too large to train, and their masking of secrets, page breaks and escaping.
// tests/e2e/test_reports.py reads the reports of real runs.

#include "tests/support/generated_run.h"
#include "tests/support/registry.h"
#include "ui/pictures/picture.h"
#include "ui/report/pdf_pages.h"
#include "ui/report/report.h"
#include "ui/report/report_formats.h"
#include "ui/report/sanitize.h"

#include <QDirIterator>
#include <QPainter>
#include <QTextDocument>

namespace paceline {

class ReportTest : public QObject {
    Q_OBJECT

    static void appendEvent(const RunDirectory& run, const QJsonObject& event) {
        Records records;
        records.events = {QJsonDocument(event).toJson(QJsonDocument::Compact).toStdString()};
        JournalAppender(toPath(run.journal())).append(records);
    }

    /// Writes a generated run, and adds many noisy custom metrics and many long incidents to it.
    static RunDirectory writeCrowdedRun(const GeneratedRun& generated, const QString& name) {
        RunDirectory run = generated.write(QDir::home().filePath(name));
        Chance chance;
        Records records;
        for (int metric = 0; metric < 40; ++metric) {
            PointBatch& batch = records.batches.emplace_back(PointBatch{"own " + std::to_string(metric), wholeRun, {}});
            for (int64_t step = 10; step <= generated.steps; step += 10) {
                batch.points.push_back({step, GeneratedRun::secondsAt(step), chance.unit()});
            }
        }
        JournalAppender(toPath(run.rankFile(1, 0, "journal"))).append(records);
        const QJsonObject text = {{"code", "long"}, {"text", QString("<&> ").repeated(2000)}};
        for (int incident = 0; incident < 150; ++incident) {
            appendEvent(run, {{"type", "incident"}, {"kind", "long"}, {"seconds", incident}, {"message", text}});
        }
        return run;
    }

private Q_SLOTS:
    void aCrowdedRunStaysUnderTheLimitAndKeepsItsSpike() {
        const GeneratedRun generated{.ranks = 8, .steps = 100'000, .rounds = 4'000, .timedRounds = 1'000};
        const RunDirectory run = writeCrowdedRun(generated, "crowded");
        for (const QString suffix : {"html", "pdf", "md"}) {
            const QDir folder(QDir::home().filePath("report-" + suffix));
            QVERIFY(folder.mkpath("."));
            writeReport({run}, folder.filePath("report." + suffix));
            qint64 bytes = 0;
            QDirIterator files(folder.path(), QDir::Files, QDirIterator::Subdirectories);
            while (files.hasNext()) {
                bytes += files.nextFileInfo().size();
            }
            QVERIFY2(bytes > 300'000 && bytes < 3'000'000, qPrintable(suffix + QString::number(bytes)));
        }
        const QByteArray page = readFile(QDir::home().filePath("report-html/report.html"));
        QVERIFY(page.contains(",9000,") && page.contains("of your 40 metrics") && page.contains("rows left out"));
    }

    void aLineDrawnInStripsHasNoSeams() {
        Chance chance;
        QPolygonF line;
        for (int point = 0; point < 150; ++point) {
            const int x = point < 100 ? point : point - 70; // It goes back, as after a restart.
            line << QPointF(x * 1.9 + 3, chance.unit() * 50 + 3);
        }
        const PictureShape shape{.colour = "#000000", .parts = {line}, .opacity = 0.5, .width = 1.5};
        Picture picture;
        picture.area = QRectF(10, 0, 150, 60);
        picture.plot.shapes = {shape};
        const auto painted = [](const auto& paint) {
            QImage image(400, 120, QImage::Format_RGB32);
            image.fill(Qt::white);
            QPainter painter(&image);
            painter.scale(2, 2);
            painter.translate(2, 1);
            paint(painter);
            painter.end();
            return image;
        };
        const QImage strips = painted([&](QPainter& painter) { paintPicture(painter, picture); });
        const QImage whole = painted([&](QPainter& painter) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setClipRect(picture.clip());
            painter.setPen(
                QPen(QColor::fromRgbF(0, 0, 0, 0.5), shape.width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
            painter.drawPolyline(line);
        });
        int inked = 0;
        for (int y = 0; y < whole.height(); ++y) {
            for (int x = 0; x < whole.width(); ++x) {
                QCOMPARE_LE(std::abs(qGray(strips.pixel(x, y)) - qGray(whole.pixel(x, y))), 2);
                inked += qGray(whole.pixel(x, y)) < 200 ? 1 : 0;
            }
        }
        QCOMPARE_GT(inked, 5'000);
    }

    void secretsAreMaskedAndTheRestStays() {
        const QJsonObject env = {{"HF_TOKEN", "abcd"},
                                 {"OTHER", "two-lines\nof \"secret\" it's"},
                                 {"WANDB_KEY", "abc123x"},
                                 {"AWS_KEY_2", "/Jalr9Utn"},
                                 {"HEADER", "Bearer b3arer0123456789"},
                                 {"DSN", "host=db password=swordtail"},
                                 {"LONG", "hf_9876543210zyxwvutsrqponmlk"},
                                 {"USE_AUTH", "true"},
                                 {"MODE", "training"},
                                 {"THREADS", "4"},
                                 {"DATA", "/data/images"},
                                 {"PROJECT", "my-project"}};
        const QJsonObject config = {{"api_key", "key-12345"},
                                    {"login", QJsonObject{{"password", "hunter2"}, {"db_password", 987654}}},
                                    {"hf_token", "ab\"cd\\ef"},
                                    {"wandb_key", "0123456789abcdef01"},
                                    {"label_key", "sentence1"},
                                    {"eos_token", "<|endoftext|>"},
                                    {"tokenizer", "gpt2-large"},
                                    {"repository", "https://ghp_0123456789abcd@example.invalid/x"},
                                    {"db", "postgres://me:swordfish@db/x"}};
        const QJsonObject runtime = {{"env", env}, {"workload_config", QString(QJsonDocument(config).toJson())}};
        const QJsonArray words = {"--token", "first-1", "--password=second-2", "--auth", "--lr", "0.00100000"};
        const QJsonObject workload = {{"runtime", runtime}, {"script", QJsonObject{{"args", words}}}};
        const RunDirectory run = RunDirectory::create(QDir::home().filePath("secrets"), "my-project", {});
        appendEvent(run, {{"type", "attempt"}, {"number", 1}, {"settings", QJsonObject{{"workload", workload}}}});
        appendEvent(run, jsonOf(R"({"type": "attempt", "number": 2,
                                "settings": {"cluster": {"hosts": [{"env": {"HF_TOKEN": "abcdefgh"}}]}}})"));
        Secrets secrets;
        secrets.learn(run);
        for (const QString secret :
             {"abcd", "abcdefgh", "ab\033[0mcd", "two-lines", "two-lines\\nof \\\"secret\\\" it's",
              "of \"secret\" it\\'s", "abc123x", "/Jalr9Utn", "b3arer0123456789", "swordtail", "key-12345", "hunter2",
              "987654", "ab\\\"cd\\\\ef", "0123456789abcdef01", "ghp_0123456789abcd", "swordfish", "first-1",
              "second-2"}) {
            QCOMPARE(sanitizeText("<" + secret + ">", secrets, 100), "<•••>");
        }
        QCOMPARE(secrets.masked("cut hf_9876543210zy, and utsrqponmlk."), "cut •••, and •••.");
        QCOMPARE(secrets.masked("<abcdefghunter2> <swordfishunter2>"), "<•••> <•••>");
        const QString harmless =
            "4 true training.lr /data/images my-project sentence1 <|endoftext|> gpt2-large --token "
            "--lr 0.00100000 HF_TOKEN";
        QCOMPARE(secrets.masked(harmless), harmless);
    }

    void pagesHoldEveryStripOnceAndKeepHeadingsWithTheirText() {
        constexpr double pageHeight = 500;
        Chance chance;
        const auto heading = std::make_shared<const Strip>(Strip{15, {}});
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<Strip> strips(static_cast<size_t>(chance.from(1, 80)));
            bool keepsWithNext = false;
            for (Strip& strip : strips) {
                keepsWithNext = !keepsWithNext && chance.unit() < 0.3;
                strip = {.height = 5 + 200 * chance.unit(),
                         .spaceAbove = 20 * chance.unit(),
                         .keepWithNext = keepsWithNext,
                         .heading = chance.unit() < 0.5 ? heading : nullptr};
            }
            const Strip* expected = strips.data();
            for (const std::vector<PlacedStrip>& page : paginate(strips, pageHeight)) {
                double bottom = 0;
                const bool repeatsHeading = expected != strips.data() && expected->heading;
                QCOMPARE(page.front().strip, repeatsHeading ? heading.get() : expected);
                for (const auto& [strip, top] : page) {
                    QVERIFY(top >= bottom);
                    bottom = top + strip->height;
                    QVERIFY(bottom <= pageHeight);
                    if (strip != heading.get()) {
                        QVERIFY(strip == expected);
                        ++expected;
                    }
                }
                QVERIFY(!page.back().strip->keepWithNext || page.back().strip == &strips.back());
            }
            QCOMPARE(expected, strips.data() + strips.size());
        }
    }

    void onlyTheWidestColumnsGiveWay() {
        QCOMPARE(fitColumns({50, 900, 400, 50}, 700), std::vector<double>({50, 300, 300, 50}));
        QCOMPARE(fitColumns({100, 250}, 700), std::vector<double>({200, 500}));
    }

    void anyTextReadsBackFromMarkdown() {
        const QStringList fragments = {"*", "_",   "`",   "<b>", "&amp;", "[a](b)", "![", "\\",
                                       "|", "#",   "1.",  "- ",  "~",     "$x",     "> ", "a_b_c",
                                       " ", "===", "---", "+ ",  ":x: ",  "é",      "2) "};
        Chance chance;
        for (int trial = 0; trial < 500; ++trial) {
            QString text = chance.oneOf(fragments);
            for (int64_t more = chance.from(0, 6); more > 0; --more) {
                text += chance.oneOf(fragments);
            }
            text = (text + "z").simplified();
            Document document;
            document.title = "end";
            document.footer = "end";
            document.sections = {{{}, text, {Paragraph{text}, Table{{"head"}, "l", {{text}}}}}};
            QTextDocument read;
            read.setMarkdown(renderMarkdown(document, {}, 1).text);
            QStringList lines = read.toPlainText().split('\n', Qt::SkipEmptyParts);
            QCOMPARE(lines, QStringList({"end", text, text, "head", text, "end"}));
        }
    }
};

const bool hasReportTest = registerTest<ReportTest>();

} // namespace paceline

#include "report_test.moc"
