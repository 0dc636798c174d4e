#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

constexpr uint32_t journalFormat = 1;
constexpr size_t journalHeaderBytes = 8;
constexpr size_t frameHeaderBytes = 8;
constexpr size_t largestFrameBytes = size_t{16} << 20U;

/// The numbers are stored.
enum class SpanKind : uint8_t { Data, Forward, Backward, Optimizer, Wait, Transfer, Evaluation, Checkpoint, Bubble };
constexpr size_t spanKindCount = 9;

/// What a span of a divided model belongs to.
struct SpanTag {
    uint16_t micro = 0; ///< From 1; 0 for none.
    uint16_t stage = 0;
    int16_t peer = -1; ///< The rank that a transfer goes to.

    bool operator==(const SpanTag&) const = default;
};

/// Times are seconds on the run's clock, which all hosts share and which stands still between attempts.
struct Span {
    double start = 0;
    float duration = 0;
    uint32_t step = 0;
    SpanKind kind = SpanKind::Data;
    SpanTag tag = {};

    [[nodiscard]] double end() const { return start + static_cast<double>(duration); }
    bool operator==(const Span&) const = default;
};

struct Point {
    int64_t step = 0;
    double seconds = 0;
    double value = 0;

    bool operator==(const Point&) const = default;
};

constexpr int wholeRun = -1;

struct PointBatch {
    std::string metric;
    int rank = wholeRun;
    std::vector<Point> points;
};

/// A stretch of a journal, decoded.
struct Records {
    std::vector<std::string> events; ///< JSON objects.
    std::vector<PointBatch> batches;
    std::vector<Span> spans;

    [[nodiscard]] bool empty() const { return events.empty() && batches.empty() && spans.empty(); }
};

std::string journalHeader();

/// Throws a Failure if `header` is not a journal's, or is of a later format. `file` names it.
void checkJournalHeader(std::string_view header, const std::string& file);

/// Frames for all of `records`. Events come last, so a reader that sees one also has the figures from before it.
std::string encodeFrames(const Records& records);

/// Appends the whole, intact frames at the start of `bytes` to `records`, and returns how many bytes they took.
size_t decodeFrames(std::string_view bytes, Records& records);

} // namespace paceline
