// Tests that a journal stays readable when it is cut off or damaged at any byte, or is read while it is written.

#include "core/base/message.h"
#include "core/recording/journal_file.h"
#include "core/support/files.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

namespace paceline {

class JournalTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString path_ = folder_.filePath("test.journal");
    Records sample_{.events = {R"({"type":"a"})", R"({"type":"b"})"},
                    .batches = {{.metric = "loss", .points = {{1, 0.5, 2.25}, {2, 0.75, -1}}}},
                    .spans = {{.start = 0.5, .duration = 0.25F, .step = 1, .kind = SpanKind::Forward}}};

    Records writeAndRead(const std::string& bytes) {
        QFile file(path_);
        if (file.open(QIODevice::WriteOnly)) {
            file.write(QByteArray::fromStdString(bytes));
            file.close();
        }
        return JournalTail(toPath(path_)).read();
    }

private Q_SLOTS:
    void opensAndGoesOnAfterACutAtAnyByte() {
        const std::string whole = journalHeader() + encodeFrames(sample_);
        QCOMPARE(writeAndRead(whole).batches.at(0).points, sample_.batches[0].points);
        QCOMPARE(writeAndRead(whole).spans, sample_.spans);
        for (size_t length = 0; length <= whole.size(); ++length) {
            Records intact = writeAndRead(whole.substr(0, length));
            QVERIFY(whole.starts_with(journalHeader() + encodeFrames(intact)));
            JournalAppender(toPath(path_)).append({.events = {"{}"}});
            intact.events.emplace_back("{}");
            QCOMPARE(encodeFrames(JournalTail(toPath(path_)).read()), encodeFrames(intact));
        }
    }

    void aChangedByteIsNeverReadAsData() {
        const std::string whole = journalHeader() + encodeFrames(sample_);
        for (size_t place = journalHeaderBytes; place < whole.size(); ++place) {
            std::string damaged = whole;
            damaged[place] = static_cast<char>(damaged[place] ^ 0x40);
            const std::string read = journalHeader() + encodeFrames(writeAndRead(damaged));
            QVERIFY(read.size() <= place && whole.starts_with(read));
        }
    }

    void aTailPicksUpAFrameThatArrivesByteByByte() {
        const std::string whole = journalHeader() + encodeFrames(sample_);
        JournalTail tail(toPath(path_));
        std::string seen = journalHeader();
        for (size_t length = 0; length <= whole.size(); ++length) {
            writeAndRead(whole.substr(0, length));
            seen += encodeFrames(tail.read());
        }
        QCOMPARE(seen, whole);
    }

    void refusesALaterFormat() {
        QVERIFY_THROWS_EXCEPTION(Failure, writeAndRead(std::string("PCLJ\2\0\0\0", 8)));
        QVERIFY(writeAndRead(std::string(64, '\0')).empty());
    }
};

const bool hasJournalTest = registerTest<JournalTest>();

} // namespace paceline

#include "journal_test.moc"
