// Tests how the encoding of a table, a text corpus or a run file is decided, and what happens to bytes that aren't
// valid.

#include "core/base/text.h"
#include "core/data/formats/binary_formats.h"
#include "core/data/table/csv_table.h"
#include "core/runfile/yaml/text_encoding.h"
#include "tests/support/registry.h"

namespace paceline {

class EncodingsTest : public QObject {
    Q_OBJECT

    static std::string encoded(const QString& text, QStringConverter::Encoding encoding, bool withMark) {
        return encodeText(text, {.encoding = encoding, .byteOrderMark = withMark}).toStdString();
    }

    static Bytes latin1File(const char* name, const QString& text) {
        return Bytes::held(name, text.toLatin1().toStdString());
    }

    /// The message with which `call` fails, if it fails over an encoding.
    template <typename Call>
    static QString encodingError(const Call& call) {
        try {
            call();
        } catch (const Failure& failure) {
            return failure.reason().code == "not_utf8" ? failure.what() : "another failure";
        }
        return "accepted";
    }

private Q_SLOTS:
    void theMarkDecidesTheEncoding() {
        using enum QStringConverter::Encoding;
        for (const auto encoding : {Utf8, Utf16LE, Utf16BE, Utf32LE, Utf32BE}) {
            const std::string bytes = encoded("Größe\r\n權😀\rend\x1a", encoding, true);
            QCOMPARE(plainText(bytes), std::string("Größe\n權😀\nend"));
            QCOMPARE(decodeText(QByteArray::fromStdString(bytes)).text, QString("Größe\n權😀\nend"));
        }
    }

    void invalidUtf16StaysInvalid() {
        const std::string withLoneSurrogate = {'\xff', '\xfe', 'a', '\0', '\0', '\xdc', 'b', '\0'};
        QCOMPARE(replaceInvalidUtf8(plainText(withLoneSurrogate)), std::string("a\ufffdb"));
    }

    void onlyWellFormedUtf8IsValid() {
        QVERIFY(isUtf8("a é 權 😀"));
        for (const char* bytes :
             {"caf\xe9", "\xe9t\xe9", "\x80", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xff"}) {
            QVERIFY(!isUtf8(bytes));
            QVERIFY(isUtf8(replaceInvalidUtf8(bytes)));
        }
    }

    void aCorpusWithoutAMarkIsBytes() {
        const Array inputs = readText({latin1File("t.txt", "é\r\nab")}, 3).inputs;
        std::array<int64_t, 3> tokens{};
        inputs.read(0, tokens.data());
        QCOMPARE(tokens, (std::array<int64_t, 3>{0xe9, '\n', 'a'}));
    }

    void aUsedColumnMustBeUtf8_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("said");
        const auto add = [](const char* name, const char* text, const char* said) {
            QTest::newRow(name) << QString(text) << QString(said);
        };
        add("label", "a,kind\n1.5,cat\n2.5,bée\n", "t.csv: row 3 has 'b\ufffde' in column kind");
        add("last letter", "a,kind\n1.5,café\n2.5,tea\n", "t.csv: row 2 has 'caf\ufffd' in column kind");
        add("category", "city,y\nBonn,0\nKöln,1\nBonn,1\n", "t.csv: row 3 has 'K\ufffdln' in column city");
        add("money", "a,price,y\n1.5,£1.25,0\n2.5,£3.75,1\n", "t.csv: row 2 has '\ufffd1.25' in column price");
        add("name", "Title\nHöhe,y\n1.5,0\n2.5,1\n", "t.csv: row 2 has the column name 'H\ufffdhe'");
    }
    void aUsedColumnMustBeUtf8() {
        QFETCH(QString, text);
        QFETCH(QString, said);
        QCOMPARE(encodingError([&] { readCsv(latin1File("t.csv", text)); }),
                 said + ", which is not valid UTF-8. Save the file as UTF-8.");
    }

    void aValidationFileMustBeUtf8Too() {
        const Bytes train = Bytes::held("t.csv", "Höhe,kind\n1.5,cat\n2.5,bée\n");
        QVERIFY(encodingError([&] {
                    readCsv(train, {}, latin1File("v.csv", "Höhe,kind\n1.5,cat\n"));
                }).startsWith("v.csv: row 1 has the column name"));
        QVERIFY(encodingError([&] {
                    readCsv(train, {}, latin1File("v.csv", "1.5,cat\n2.5,bée\n"));
                }).startsWith("v.csv: row 2 has"));
    }

    void aNameThatTheEncodingHidesIsExplained() {
        const Bytes file = latin1File("t.csv", "a,Höhe\n1.5,0\n2.5,1\n");
        QVERIFY(encodingError([&] { readCsv(file, {.label = "Höhe"}); }).contains("Save the file as UTF-8"));
    }

    void unusedColumnsMayHoldAnyBytes() {
        const Bytes file = latin1File("t.csv", "# für Jörg\nKäufer,a,city,y\nMüller,1.5,Köln,0\nZoé,2.5,Köln,1\n");
        const TableReading reading = readCsv(file, {.dropColumns = {"city"}}).reading;
        QCOMPARE(reading.encoding.inputNames(), std::vector<std::string>{"a"});
        // The notes go into a journal, whose JSON must be valid.
        for (const Message& note : reading.notes) {
            QVERIFY(isUtf8(note.english()));
        }
    }

    void utf16WithoutAMarkIsRefused() {
        for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const std::string bytes = encoded("a,y\n1.5,0\n2.5,1\n", encoding, false);
            QVERIFY(encodingError([&] { readCsv(Bytes::held("t.csv", bytes)); }).contains("byte-order mark"));
            QVERIFY(encodingError([&] { decodeText(QByteArray::fromStdString(bytes)); }).contains("byte-order mark"));
        }
    }

    void anInvalidRunFileIsRefusedWithItsLine() {
        for (const QString text : {"a: 1\r\nname: Köln\r\nb: 2\r\n", "a: 1\nname: café"}) {
            QCOMPARE(encodingError([&] { decodeText(text.toLatin1()); }),
                     "Line 2 is not valid UTF-8. Save the file as UTF-8.");
        }
        QCOMPARE(decodeText("name: \ufffd").text, QString("name: \ufffd"));
    }
};

const bool hasEncodingsTest = registerTest<EncodingsTest>();

} // namespace paceline

#include "encodings_test.moc"
