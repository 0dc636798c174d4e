#include "core/artifact/weight_file.h"
#include "core/base/float16.h"
#include "core/export/export_tracks.h"
#include "core/export/exports.h"
#include "tests/support/generated_run.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

namespace paceline {

class ExportsTest : public QObject {
    Q_OBJECT

    template <typename Value>
    static std::vector<Value> valuesIn(const StoredTensor& tensor) {
        QByteArray bytes;
        tensor.bytes.forEachPiece([&](const QByteArray& piece) { bytes += piece; });
        std::vector<Value> values(static_cast<size_t>(bytes.size()) / sizeof(Value));
        std::memcpy(values.data(), bytes.constData(), values.size() * sizeof(Value));
        return values;
    }

    /// Steps of spans from far below a microsecond to seconds, with sends that overlap them and each other.
    static std::vector<Span> madeSpans(Chance& chance, bool inWindows) {
        std::vector<Span> spans;
        double now = 1e5 * chance.unit();
        const auto length = [&] { return std::pow(10, 8 * chance.unit() - 7); };
        const auto add = [&](SpanKind kind, uint32_t step, SpanTag tag = {}) {
            const double seconds = length();
            spans.push_back({now, static_cast<float>(seconds), step, kind, tag});
            now += kind == SpanKind::Transfer ? 0 : seconds;
        };
        for (uint32_t step = 1; step <= 40; ++step) {
            for (const SpanKind kind : {SpanKind::Data, SpanKind::Forward, SpanKind::Bubble, SpanKind::Backward}) {
                add(kind, step);
                add(SpanKind::Transfer, step, {1, 0, 1});
            }
            if (!inWindows || chance.from(0, 3) == 0) {
                add(SpanKind::Wait, step);
                add(SpanKind::Transfer, step);
                add(chance.oneOf(std::array{SpanKind::Evaluation, SpanKind::Checkpoint}), step);
            }
        }
        return spans;
    }

private Q_SLOTS:
    void slicesNestAndKeepTheirTimes() {
        Chance chance;
        for (int trial = 0; trial < 200; ++trial) {
            const bool inWindows = trial % 2 == 0;
            std::map<size_t, std::vector<TraceSlice>> stacks;
            std::vector<TraceSlice> slices;
            TraceTracks tracks([&](const TraceSlice& slice) { slices.push_back(slice); });
            const std::vector<Span> spans = madeSpans(chance, inWindows);
            std::ranges::for_each(spans, [&](const Span& span) { tracks.add(span, inWindows); });
            tracks.close();
            const auto lasts = [](const Span& span) { return span.duration > 4e-6F; };
            ptrdiff_t lasting = 0;
            for (const TraceSlice& slice : slices) {
                std::vector<TraceSlice>& stack = stacks[slice.track];
                QVERIFY(slice.start < slice.end && (stack.empty() || stack.back().start <= slice.start));
                std::erase_if(stack, [&](const TraceSlice& outer) { return outer.end <= slice.start; });
                QVERIFY(stack.empty() || (slice.end <= stack.back().end && stack.back().level < slice.level));
                if (const Span& span = slice.span; slice.level == TraceSlice::Level::Span) {
                    QCOMPARE(slice.track > 0, span.kind == SpanKind::Transfer);
                    QVERIFY(std::abs(static_cast<double>(slice.start) - span.start * 1e6) < 2);
                    QVERIFY(std::abs(static_cast<double>(slice.end) - span.end() * 1e6) < 1);
                    if (span.kind == SpanKind::Forward) {
                        QCOMPARE(std::ssize(stack), inWindows ? 2 : 1);
                        QCOMPARE(stack.back().span.step, span.step);
                    }
                    lasting += lasts(span) ? 1 : 0;
                }
                stack.push_back(slice);
            }
            QCOMPARE(lasting, std::ranges::count_if(spans, lasts));
        }
    }

    void rangesOfSteps() {
        QVERIFY((StepRange::parse("100-200") == StepRange{100, 200}));
        QVERIFY((StepRange::parse(" 7 ") == StepRange{7, 7}));
        QVERIFY((StepRange::parse("-9") == StepRange{0, 9}));
        QVERIFY((StepRange::parse("9-") == StepRange{9}));
        for (const char* text : {"", "-", "5-3", "1 2", "1-2-3", "1e3", "1:2", "1234567890123456789"}) {
            QVERIFY_THROWS_EXCEPTION(Failure, StepRange::parse(text));
        }
    }

    void weightsAreConvertedPieceByPiece() {
        constexpr size_t width = 400'001; // So that rows and pieces end at different places.
        Chance chance;
        std::vector<float> values(3 * width);
        std::ranges::generate(values, [&] { return static_cast<float>(chance.unit() - 0.5); });
        const std::array<float, 3> largest = {2, -30, 400};
        for (size_t row = 0; row < largest.size(); ++row) {
            values[row * width + width - 1] = largest[row];
        }
        qint64 longestRead = 0;
        const auto read = [&](qint64 offset, qint64 count) {
            longestRead = std::max(longestRead, count);
            return QByteArray(reinterpret_cast<const char*>(values.data()) + offset, count);
        };
        const Weights model = {{"w", {"F32", {3, width}, {std::ssize(values) * 4, read}}}};

        const Weights restored = inFloatingPoint(inPrecision(model, "int8"));
        const auto rounded = valuesIn<float>(restored.at("w"));
        const auto halves = valuesIn<Half>(inPrecision(model, "fp16").at("w"));
        QVERIFY(restored.size() == 1 && rounded.size() == values.size() && halves.size() == values.size());
        size_t wrong = 0;
        for (size_t i = 0; i < values.size(); ++i) {
            const float scale = std::abs(largest[i / width]) / 127;
            const bool right =
                rounded[i] == std::nearbyint(values[i] / scale) * scale && halves[i].bits == Half::of(values[i]).bits;
            wrong += right ? 0 : 1;
        }
        QCOMPARE(wrong, 0U);
        asTorchFile(restored, {}).forEachPiece([](const QByteArray&) {});
        QVERIFY(longestRead <= 2 * Content::pieceBytes);

        values.back() = 1e6;
        QCOMPARE(inPrecision(model, "fp16").at("w").dtype, "F32");
        values.back() = std::numeric_limits<float>::infinity();
        QCOMPARE(inPrecision(model, "int8").at("w").dtype, "F32");
    }

    void aCancelledExportLeavesAllAsItWas() {
        const QTemporaryDir folder;
        const QDir out(folder.filePath("out"));
        const RunDirectory run = GeneratedRun{3, 400, 40, 40}.write(folder.filePath("run"));
        QVERIFY(out.mkpath("."));
        writeFile(out.filePath("old"), "old");
        const std::atomic<bool> cancelled = true;
        QVERIFY_THROWS_EXCEPTION(Failure, exportCsv({run, out.filePath("old"), {}, &cancelled}));
        QVERIFY_THROWS_EXCEPTION(Failure, exportTrace({run, out.filePath("old"), {}, &cancelled}));
        QVERIFY_THROWS_EXCEPTION(Failure, exportTensorBoard({run, out.filePath("new"), {}, &cancelled}));
        QCOMPARE(out.entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot), QStringList{"old"});
        QCOMPARE(readFile(out.filePath("old")), "old");
    }
};

const bool hasExportsTest = registerTest<ExportsTest>();

} // namespace paceline

#include "exports_test.moc"
