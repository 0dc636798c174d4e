#pragma once

// What a journal holds, and how it is encoded. There are three kinds of record: events, points of metrics, and spans of
// the timeline. The file is a header and then frames, each with its length and a CRC-32, so a reader can tell where a
// killed writer stopped. docs/formats.md specifies the bytes.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

constexpr uint32_t journalFormat = 1;
constexpr size_t journalHeaderBytes = 8;
constexpr size_t frameHeaderBytes = 8;
constexpr size_t largestFrameBytes = size_t{16} << 20U;

/// What a rank does during a span. Wait is time spent on a slower rank, Transfer is the communication itself, and
/// Bubble is the idle time of a pipeline stage. Journals store these numbers, so the order must not change.
enum class SpanKind : uint8_t { Data, Forward, Backward, Optimizer, Wait, Transfer, Evaluation, Checkpoint, Bubble };
constexpr size_t spanKindCount = 9;

/// The micro-batch and the pipeline stage that a span of a model-parallel run belongs to.
struct SpanTag {
    uint16_t microBatch = 0; ///< Counts from 1, and is 0 if the span belongs to none.
    uint16_t stage = 0;
    int16_t peer = -1; ///< The rank that a transfer goes to, or -1.

    bool operator==(const SpanTag&) const = default;
};

/// One bar of a rank's timeline. Its times are seconds on the run's clock, which all hosts share and which stands still
/// between attempts.
struct Span {
    double start = 0;
    float duration = 0;
    uint32_t step = 0;
    SpanKind kind = SpanKind::Data;
    SpanTag tag = {};

    [[nodiscard]] double end() const { return start + static_cast<double>(duration); }
    bool operator==(const Span&) const = default;
};

/// One value of a metric, with the step and the time on the run's clock at which it was measured.
struct Point {
    int64_t step = 0;
    double seconds = 0;
    double value = 0;

    bool operator==(const Point&) const = default;
};

/// Takes the place of a rank for a metric that describes the whole run.
constexpr int wholeRun = -1;

/// Consecutive points of one metric of one rank.
struct PointBatch {
    std::string metric = {};
    int rank = wholeRun;
    std::vector<Point> points = {};
};

/// A part of a journal, decoded.
struct Records {
    std::vector<std::string> events = {}; ///< Each is the text of a JSON object.
    std::vector<PointBatch> batches = {};
    std::vector<Span> spans = {};

    [[nodiscard]] bool empty() const { return events.empty() && batches.empty() && spans.empty(); }
};

/// Returns the bytes that every journal starts with.
std::string journalHeader();

/// Throws a Failure that names `file` if `header` is not a journal's header, or is of a later format.
void checkJournalHeader(std::string_view header, const std::string& file);

/// Encodes `records` as frames. Events come last, so a reader that sees an event also has the points from before it.
std::string encodeFrames(const Records& records);

/// Appends the whole, intact frames at the start of `bytes` to `records`, and returns how many bytes they took.
size_t decodeFrames(std::string_view bytes, Records& records);

} // namespace paceline
