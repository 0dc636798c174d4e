#include "ui/timeline/lane_image.h"

namespace paceline {

void fillLane(QImage& image, const std::vector<SpanLane::Block>& blocks, const TimeScale& scale, int top, int height,
              const SpanColours& colours) {
    // A single span that is wider than this leaves a gap of one device pixel, which sets it apart from the next.
    constexpr double minPixelsForGap = 6;
    constexpr double minBlockSeconds = 1e-12; // It avoids a division by zero.
    const double ratio = image.devicePixelRatio();
    const auto deviceRowAt = [&](double y) { return std::clamp(qRound(y * ratio), 0, image.height()); };
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const qsizetype pixelsPerRow = image.bytesPerLine() / static_cast<qsizetype>(sizeof(QRgb));
    const int lastColumn = image.width() - 1;

    for (const SpanLane::Block& block : blocks) {
        // Every block is at least one device pixel wide.
        const int left = std::min(lastColumn, qRound(scale.pixelOf(block.start) * ratio));
        const int right = std::clamp(qRound(scale.pixelOf(block.end) * ratio), left + 1, lastColumn + 1);
        const int fullWidth = right - left;
        const bool leavesGap = block.count == 1 && fullWidth > minPixelsForGap * ratio;
        const int width = leavesGap ? fullWidth - 1 : fullWidth;

        const double heightPerSecond = height / std::max(block.end - block.start, minBlockSeconds);
        double stackBottom = top;
        int row = deviceRowAt(stackBottom);
        for (size_t kind = 0; kind < spanKindCount; ++kind) {
            if (block.secondsByKind[kind] > 0) {
                stackBottom += block.secondsByKind[kind] * heightPerSecond;
                const int endRow = deviceRowAt(std::min<double>(stackBottom, top + height));
                while (row < endRow) {
                    std::fill_n(pixels + row * pixelsPerRow + left, width, colours[kind]);
                    ++row;
                }
            }
        }
    }
}

} // namespace paceline
