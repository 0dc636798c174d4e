// Tests the safetensors header codec: round trips, what other writers produce, and damaged headers.

#include "core/data/formats/safetensors.h"
#include "tests/support/registry.h"

#include <QtEndian>

namespace paceline {

class SafetensorsTest : public QObject {
    Q_OBJECT

    /// Puts the length before a header's JSON.
    static std::string withLength(const std::string& json) {
        std::string length(safetensorsLengthBytes, '\0');
        qToLittleEndian<quint64>(json.size(), length.data());
        return length + json;
    }

    /// Empty if the header is refused.
    static std::optional<SafetensorsHeader> tryToParse(const std::string& bytes) {
        // The copy has exactly the header's size, so that a sanitiser sees a read past its end.
        const std::vector<char> copy(bytes.begin(), bytes.end());
        try {
            return parseSafetensorsHeader({copy.data(), copy.size()}, Failure(Message()));
        } catch (const Failure&) {
            return std::nullopt;
        }
    }

    static std::string oddText(Chance& chance) {
        const std::vector<std::string> fragments = {"a",    "model/", "\"",           "\\",   "\\u0041", "\n",
                                                    "\x01", "'",      "{]",           ",:",   " ",       "é",
                                                    "權",   "😀",     "__metadata__", "dtype"};
        std::string text;
        for (int64_t left = chance.from(0, 5); left > 0; --left) {
            text += chance.oneOf(fragments);
        }
        return text;
    }

    /// Its tensors include scalars and empty ones.
    static SafetensorsHeader randomHeader(Chance& chance) {
        const std::vector<std::pair<std::string, int64_t>> sizesOfTypes = {{"BOOL", 1}, {"I8", 1},  {"BF16", 2},
                                                                           {"F32", 4},  {"I64", 8}, {"C64", 8}};
        SafetensorsHeader header;
        int64_t offset = 0;
        for (int64_t left = chance.from(0, 6); left > 0; --left) {
            const auto [dtype, elementSize] = chance.oneOf(sizesOfTypes);
            Shape shape(static_cast<size_t>(chance.from(0, 4)));
            for (int64_t& size : shape) {
                size = chance.from(0, 9);
            }
            const int64_t bytes = elementCount(shape) * elementSize;
            header.tensors.push_back({.name = oddText(chance) + "." + std::to_string(left),
                                      .dtype = dtype,
                                      .shape = shape,
                                      .startOffset = offset,
                                      .endOffset = offset + bytes});
            offset += bytes;
        }
        for (int64_t left = chance.from(0, 3); left > 0; --left) {
            const std::string key = oddText(chance);
            header.metadata[key] = oddText(chance);
        }
        return header;
    }

private Q_SLOTS:
    void aHeaderWithOddNamesSurvivesARoundTrip() {
        Chance chance;
        for (int trial = 0; trial < 1000; ++trial) {
            const SafetensorsHeader written = randomHeader(chance);
            const std::string bytes = encodeSafetensorsHeader(written.tensors, written.metadata);
            QVERIFY(looksLikeSafetensors(bytes));
            QVERIFY(bytes.size() % 8 == 0);

            const SafetensorsHeader read = tryToParse(bytes + "data").value_or(SafetensorsHeader());
            QCOMPARE(read.dataStart, std::ssize(bytes));
            QVERIFY2(read.tensors == written.tensors, bytes.substr(safetensorsLengthBytes).c_str());
            QVERIFY2(read.metadata == written.metadata, bytes.substr(safetensorsLengthBytes).c_str());
            const int64_t dataBytes = written.tensors.empty() ? 0 : written.tensors.back().endOffset;
            QCOMPARE(read.neededFileBytes(), read.dataStart + dataBytes);
        }
    }

    void qtReadsWhatIsWrittenAndWritesWhatIsRead() {
        Chance chance;
        for (int trial = 0; trial < 200; ++trial) {
            const SafetensorsHeader written = randomHeader(chance);
            const std::string bytes = encodeSafetensorsHeader(written.tensors, written.metadata);
            const QJsonObject json = jsonOf(QByteArray::fromStdString(bytes.substr(safetensorsLengthBytes)));
            QCOMPARE(json.size(), std::ssize(written.tensors) + 1);

            // Qt sorts the keys, and indents.
            const std::string rewritten = withLength(QJsonDocument(json).toJson().toStdString());
            const SafetensorsHeader read = tryToParse(rewritten).value_or(SafetensorsHeader());
            QVERIFY(std::ranges::is_permutation(read.tensors, written.tensors));
            QVERIFY(read.metadata == written.metadata);
        }
    }

    void escapesAreDecoded() {
        // This is not a raw string, because moc misreads those that have backslashes or braces between quotes.
        const std::string json =
            "{\"__metadata__\":{\"\\u0041\\u00e9\\u6b0A\\ud83d\\ude00\":\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"}}";
        const TensorMetadata expected = {{"Aé權😀", "\"\\/\b\f\n\r\t"}};
        QVERIFY(tryToParse(withLength(json)).value_or(SafetensorsHeader()).metadata == expected);
    }

    void whatOtherToolsAddIsSkipped() {
        const std::string deepList = std::string(100'000, '[') + std::string(100'000, ']');
        const std::string json =
            "{\"__metadata__\":{\"epoch\":3,\"a\":{\"b\":[\"}\",null]},\"kept\":\"yes\"},\"x\":{\"more\":" + deepList +
            R"(,"dtype":"F8_E4M3","shape":[2],"data_offsets":[0,2]}})";
        const SafetensorsHeader header = tryToParse(withLength(json)).value_or(SafetensorsHeader());
        QVERIFY((header.metadata == TensorMetadata{{"kept", "yes"}}));
        QVERIFY((header.tensors == std::vector<SafetensorsEntry>{{"x", "F8_E4M3", {2}, 0, 2}}));
        QVERIFY(tryToParse(withLength(R"({"__metadata__":null})")).has_value());
    }

    void aMalformedHeaderIsRefused_data() {
        QTest::addColumn<QByteArray>("json");
        const auto addTensor = [](const char* name, const QByteArray& shape, const QByteArray& offsets) {
            QTest::newRow(name) << R"({"x":{"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}}";
        };
        addTensor("range too short", "[2,3]", "[0,20]");
        addTensor("range backwards", "[0]", "[8,0]");
        addTensor("one offset", "[1]", "[4]");
        addTensor("negative size", "[-1,-1]", "[0,4]");
        addTensor("fractional size", "[1.5]", "[0,4]");
        addTensor("product wraps to zero", "[4294967296,4294967296]", "[0,0]");
        addTensor("absurd empty tensor", "[4294967296,4294967296,0]", "[0,0]");
        addTensor("offset beyond 64 bits", "[1]", "[18446744073709551616,18446744073709551620]");
        QTest::newRow("no shape") << QByteArray(R"({"x":{"dtype":"F32","data_offsets":[0,4]}})");
        QTest::newRow("no dtype") << QByteArray(R"({"x":{"shape":[1],"data_offsets":[0,4]}})");
        QTest::newRow("lone high surrogate") << QByteArray("{\"__metadata__\":{\"a\":\"\\ud83dx\"}}");
        QTest::newRow("lone low surrogate") << QByteArray("{\"__metadata__\":{\"a\":\"\\ude00\"}}");
        QTest::newRow("short escape") << QByteArray("{\"__metadata__\":{\"a\":\"\\u12\"}}");
        QTest::newRow("unknown escape") << QByteArray("{\"__metadata__\":{\"a\":\"\\q\"}}");
        QTest::newRow("text after the end") << QByteArray("{} {}");
        QTest::newRow("empty") << QByteArray();
    }
    void aMalformedHeaderIsRefused() {
        QFETCH(QByteArray, json);
        QVERIFY(!tryToParse(withLength(json.toStdString())));
    }

    void anAbsurdLengthIsRefused() {
        QVERIFY_THROWS_EXCEPTION(Failure, safetensorsDataStart(std::string(8, '\xff'), Failure(Message())));
    }

    void everyTruncationIsRefused() {
        Chance chance;
        for (int trial = 0; trial < 10; ++trial) {
            const SafetensorsHeader header = randomHeader(chance);
            const std::string bytes = encodeSafetensorsHeader(header.tensors, header.metadata);
            for (size_t size = 0; size < bytes.size(); ++size) {
                QVERIFY(!tryToParse(bytes.substr(0, size)));
            }
            // Here the length is right, but the JSON ends early.
            const std::string json = bytes.substr(safetensorsLengthBytes);
            for (size_t size = 0; size <= json.rfind('}'); ++size) {
                QVERIFY(!tryToParse(withLength(json.substr(0, size))));
            }
        }
    }

    void aCorruptedHeaderIsRefusedOrConsistent() {
        const std::string_view replacements("\0\xff\"'\\u,:[]{}019-. ", 18);
        Chance chance;
        int refused = 0;
        int accepted = 0;
        for (int trial = 0; trial < 5000; ++trial) {
            const SafetensorsHeader original = randomHeader(chance);
            std::string bytes = encodeSafetensorsHeader(original.tensors, original.metadata);
            for (int64_t left = chance.from(1, 3); left > 0; --left) {
                const auto position = static_cast<size_t>(chance.from(0, std::ssize(bytes) - 1));
                bytes[position] = chance.oneOf(replacements);
            }
            const std::optional<SafetensorsHeader> header = tryToParse(bytes);
            if (!header) {
                ++refused;
                continue;
            }
            ++accepted;
            QVERIFY(header->dataStart <= std::ssize(bytes));
            for (const SafetensorsEntry& tensor : header->tensors) {
                QVERIFY(tensor.startOffset >= 0 && tensor.bytes() >= 0);
                QVERIFY(header->dataStart + tensor.endOffset <= header->neededFileBytes());
                QVERIFY(tensor.dtype != "F32" || tensor.bytes() == 4 * elementCount(tensor.shape));
            }
        }
        QVERIFY(refused > 1000);
        QVERIFY(accepted > 50);
    }
};

const bool hasSafetensorsTest = registerTest<SafetensorsTest>();

} // namespace paceline

#include "safetensors_test.moc"
