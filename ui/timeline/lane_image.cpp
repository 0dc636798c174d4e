#include "ui/timeline/lane_image.h"

namespace paceline {

void fillLane(QImage& image, const std::vector<SpanLane::Block>& blocks, const TimeScale& scale, int top, int height,
              const SpanColours& colours) {
    const double ratio = image.devicePixelRatio();
    const auto rowAt = [&](double y) { return std::clamp(qRound(y * ratio), 0, image.height()); };
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const qsizetype stride = image.bytesPerLine() / 4;
    const int lastColumn = image.width() - 1;
    for (const SpanLane::Block& block : blocks) {
        const int left = std::min(lastColumn, qRound(scale.pixelOf(block.start) * ratio));
        const int full = std::clamp(qRound(scale.pixelOf(block.end) * ratio), left + 1, lastColumn + 1) - left;
        const int width = block.count == 1 && full > 6 * ratio ? full - 1 : full;
        // A folded block shows its mix from top to bottom.
        const double perSecond = height / std::max(block.end - block.start, 1e-12);
        double level = top;
        int row = rowAt(level);
        for (size_t kind = 0; kind < spanKindCount; ++kind) {
            if (block.mix[kind] > 0) {
                level += block.mix[kind] * perSecond;
                for (const int end = rowAt(std::min<double>(level, top + height)); row < end; ++row) {
                    std::fill_n(pixels + row * stride + left, width, colours[kind]);
                }
            }
        }
    }
}

} // namespace paceline
