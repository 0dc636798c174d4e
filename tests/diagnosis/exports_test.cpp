// Tests the parts of the exports that need no real run. tests/e2e/test_exports.py opens whole exports with other tools.

#include "core/artifact/weight_file.h"
#include "core/base/float16.h"
#include "core/control/supervisor_journal.h"
#include "core/export/exports.h"
#include "core/export/secrets.h"
#include "core/export/trace_tracks.h"
#include "tests/support/generated_run.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

#include <cstring>

namespace paceline {

class ExportsTest : public QObject {
    Q_OBJECT

    template <typename Value>
    static std::vector<Value> valuesIn(const StoredTensor& tensor) {
        QByteArray bytes;
        tensor.bytes.forEachBlock([&](const QByteArray& block) { bytes += block; });
        std::vector<Value> values(static_cast<size_t>(bytes.size()) / sizeof(Value));
        std::memcpy(values.data(), bytes.constData(), values.size() * sizeof(Value));
        return values;
    }

    /// Makes 40 steps whose spans last from a tenth of a microsecond to ten seconds. The transfers overlap with the
    /// other spans, and with each other.
    static std::vector<Span> randomSpans(Chance& chance, bool usesLocalSteps) {
        std::vector<Span> spans;
        double now = 1e5 * chance.unit();
        const auto addSpan = [&](SpanKind kind, uint32_t step, SpanTag tag = {}) {
            const double seconds = std::pow(10, 8 * chance.unit() - 7);
            spans.push_back(
                {.start = now, .duration = static_cast<float>(seconds), .step = step, .kind = kind, .tag = tag});
            if (kind != SpanKind::Transfer) {
                now += seconds;
            }
        };
        for (uint32_t step = 1; step <= 40; ++step) {
            for (const SpanKind kind : {SpanKind::Data, SpanKind::Forward, SpanKind::Bubble, SpanKind::Backward}) {
                addSpan(kind, step);
                addSpan(SpanKind::Transfer, step, {.microBatch = 1, .stage = 0, .peer = 1});
            }
            const bool endsWithAllReduce = !usesLocalSteps || chance.from(0, 3) == 0;
            if (endsWithAllReduce) {
                addSpan(SpanKind::Wait, step);
                addSpan(SpanKind::Transfer, step);
                addSpan(chance.oneOf(std::array{SpanKind::Evaluation, SpanKind::Checkpoint}), step);
            }
        }
        return spans;
    }

    static std::vector<TraceSlice> slicesOf(const std::vector<Span>& spans, bool usesLocalSteps) {
        std::vector<TraceSlice> slices;
        TraceTracks tracks([&](const TraceSlice& slice) { slices.push_back(slice); });
        for (const Span& span : spans) {
            tracks.add(span, usesLocalSteps);
        }
        tracks.flush();
        return slices;
    }

    /// A span of more than four microseconds is too long to be lost by rounding.
    static bool mustSurviveRounding(const Span& span) { return span.duration > 4e-6F; }

private Q_SLOTS:
    void theSecretsOfAnAddedHostAreMasked() {
        const QTemporaryDir folder;
        const RunDirectory run = RunDirectory::create(folder.filePath("run"), "run", {});
        SupervisorJournal log(run, 0);
        log.add(AttemptEvent{.number = 1});
        log.add(HostsAddedEvent{.entries = {HostSpec{.name = "box", .env = {{"HF_TOKEN", "hunter2"}}}}});
        Secrets secrets;
        secrets.learn(run);
        QCOMPARE(secrets.masked("box has hunter2"), "box has " + Secrets::mask);
    }

    void slicesNestAndKeepTheirTimes() {
        Chance chance;
        for (int trial = 0; trial < 200; ++trial) {
            const bool usesLocalSteps = trial % 2 == 0;
            const std::vector<Span> spans = randomSpans(chance, usesLocalSteps);
            std::map<size_t, std::vector<TraceSlice>> enclosingByTrack;
            ptrdiff_t survivors = 0;
            for (const TraceSlice& slice : slicesOf(spans, usesLocalSteps)) {
                std::vector<TraceSlice>& enclosing = enclosingByTrack[slice.track];
                QVERIFY(slice.start < slice.end && (enclosing.empty() || enclosing.back().start <= slice.start));
                std::erase_if(enclosing, [&](const TraceSlice& outer) { return outer.end <= slice.start; });
                QVERIFY(enclosing.empty() ||
                        (slice.end <= enclosing.back().end && enclosing.back().level < slice.level));
                if (slice.level == TraceSlice::Level::Span) {
                    const Span& span = slice.span;
                    QCOMPARE(slice.track > 0, span.kind == SpanKind::Transfer);
                    QVERIFY(std::abs(static_cast<double>(slice.start) - span.start * 1e6) < 2);
                    QVERIFY(std::abs(static_cast<double>(slice.end) - span.end() * 1e6) < 1);
                    if (span.kind == SpanKind::Forward) {
                        // A forward pass lies within its step. Under Local SGD, the step lies within its round.
                        QCOMPARE(std::ssize(enclosing), usesLocalSteps ? 2 : 1);
                        QCOMPARE(enclosing.back().span.step, span.step);
                    }
                    survivors += mustSurviveRounding(span) ? 1 : 0;
                }
                enclosing.push_back(slice);
            }
            QCOMPARE(survivors, std::ranges::count_if(spans, mustSurviveRounding));
        }
    }

    void rangesOfStepsAreParsed() {
        QVERIFY((StepRange::parse("100-200") == StepRange{100, 200}));
        QVERIFY((StepRange::parse(" 7 ") == StepRange{7, 7}));
        QVERIFY((StepRange::parse("-9") == StepRange{0, 9}));
        QVERIFY((StepRange::parse("9-") == StepRange{.first = 9}));
        for (const char* text : {"", "-", "5-3", "1 2", "1-2-3", "1e3", "1:2", "1234567890123456789"}) {
            QVERIFY_THROWS_EXCEPTION(Failure, StepRange::parse(text));
        }
    }

    void weightsAreConvertedBlockByBlock() {
        // The odd width makes rows and blocks end at different places.
        constexpr size_t width = 400'001;
        Chance chance;
        std::vector<float> values(3 * width);
        std::ranges::generate(values, [&] { return static_cast<float>(chance.unit() - 0.5); });
        // A row's largest value decides its int8 scale. It comes last, so a scale from the first block would be wrong.
        const std::array<float, 3> largestByRow = {2, -30, 400};
        for (size_t row = 0; row < largestByRow.size(); ++row) {
            values[row * width + width - 1] = largestByRow[row];
        }
        qint64 longestRead = 0;
        const auto readBytes = [&](qint64 offset, qint64 count) {
            longestRead = std::max(longestRead, count);
            return QByteArray(reinterpret_cast<const char*>(values.data()) + offset, count);
        };
        const StoredTensor tensor{.dtype = "F32", .shape = {3, width}, .bytes = {std::ssize(values) * 4, readBytes}};
        const Weights model = {{"w", tensor}};

        const Weights dequantized = dequantize(convertToPrecision(model, WeightsPrecision::Int8));
        const auto rounded = valuesIn<float>(dequantized.at("w"));
        const auto halves = valuesIn<Half>(convertToPrecision(model, WeightsPrecision::Fp16).at("w"));
        QVERIFY(dequantized.size() == 1 && rounded.size() == values.size() && halves.size() == values.size());
        size_t wrongValues = 0;
        for (size_t i = 0; i < values.size(); ++i) {
            const float scale = std::abs(largestByRow[i / width]) / 127;
            const bool isInt8Right = rounded[i] == std::nearbyint(values[i] / scale) * scale;
            const bool isFp16Right = halves[i].bits == Half::of(values[i]).bits;
            wrongValues += isInt8Right && isFp16Right ? 0 : 1;
        }
        QCOMPARE(wrongValues, 0U);
        asTorchFile(dequantized, {}).forEachBlock([](const QByteArray&) {});
        QVERIFY(longestRead <= 2 * Content::blockBytes);

        // A tensor that a precision can't represent stays fp32.
        values.back() = 1e6;
        QCOMPARE(convertToPrecision(model, WeightsPrecision::Fp16).at("w").dtype, "F32");
        values.back() = std::numeric_limits<float>::infinity();
        QCOMPARE(convertToPrecision(model, WeightsPrecision::Int8).at("w").dtype, "F32");
    }

    void aCancelledExportLeavesAllAsItWas() {
        const QTemporaryDir folder;
        const QDir out(folder.filePath("out"));
        const GeneratedRun generated{.ranks = 3, .steps = 400, .rounds = 40, .timedRounds = 40};
        const RunDirectory run = generated.write(folder.filePath("run"));
        QVERIFY(out.mkpath("."));
        writeFile(out.filePath("old"), "old");
        const std::atomic<bool> cancelled = true;
        const ExportRequest overOldFile{.run = run, .path = out.filePath("old"), .cancelled = &cancelled};
        const ExportRequest intoNewFolder{.run = run, .path = out.filePath("new"), .cancelled = &cancelled};
        QVERIFY_THROWS_EXCEPTION(Failure, exportCsv(overOldFile));
        QVERIFY_THROWS_EXCEPTION(Failure, exportTrace(overOldFile));
        QVERIFY_THROWS_EXCEPTION(Failure, exportTensorBoard(intoNewFolder));
        QCOMPARE(out.entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot), QStringList{"old"});
        QCOMPARE(readFile(out.filePath("old")), "old");
    }
};

const bool hasExportsTest = registerTest<ExportsTest>();

} // namespace paceline

#include "exports_test.moc"
