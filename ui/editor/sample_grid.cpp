#include "ui/editor/sample_grid.h"

#include <QPainter>

#include <cmath>

namespace paceline {
namespace {

constexpr int thumbnailSide = 56;
constexpr int thumbnailGap = 8;
constexpr int thumbnailRowHeight = 80; ///< This includes the label.
constexpr int thumbnailRowCount = 3;

/// How the values of one sample are arranged as an image.
struct SampleImageLayout {
    int channels = 1;
    int height = 0;
    int width = 0;
    bool isChannelsLast = false;

    [[nodiscard]] size_t valueIndex(int pixel, int channel) const {
        const int index = isChannelsLast ? pixel * channels + channel : channel * height * width + pixel;
        return static_cast<size_t>(index);
    }
};

/// Returns nothing if samples of this shape don't look like images.
std::optional<SampleImageLayout> sampleImageLayout(Shape shape) {
    constexpr int minSide = 4;
    if (shape.size() == 2) {
        shape.insert(shape.begin(), 1);
    }
    if (shape.size() != 3) {
        return std::nullopt;
    }
    const auto size = [&](size_t dimension) { return static_cast<int>(shape[dimension]); };
    const auto isChannelCount = [](int64_t count) { return count == 1 || count == 3 || count == 4; };
    SampleImageLayout layout;
    if (isChannelCount(shape[0])) {
        layout = {.channels = size(0), .height = size(1), .width = size(2)};
    } else if (isChannelCount(shape[2])) {
        layout = {.channels = size(2), .height = size(0), .width = size(1), .isChannelsLast = true};
    } else {
        return std::nullopt;
    }
    return std::min(layout.height, layout.width) >= minSide ? std::optional(layout) : std::nullopt;
}

/// The values that are drawn as black and as white.
struct BrightnessRange {
    float black = std::numeric_limits<float>::max();
    float white = std::numeric_limits<float>::lowest();

    /// Returns a level from 0 to 255. A value that isn't finite is black.
    [[nodiscard]] int levelOf(float value) const {
        const double fraction = (double{value} - black) / (double{white} - black);
        return std::isfinite(fraction) ? qRound(255 * fraction) : 0;
    }
};

/// Bytes are drawn as they are. Other values are scaled to the range that these samples have.
BrightnessRange brightnessRangeOf(const DataSample& sample) {
    if (sample.holdsBytes) {
        return {.black = 0, .white = 255};
    }
    BrightnessRange range;
    for (const std::vector<float>& values : sample.inputs) {
        for (const float value : values) {
            if (std::isfinite(value)) {
                range.black = std::min(range.black, value);
                range.white = std::max(range.white, value);
            }
        }
    }
    return range;
}

/// One channel is drawn as grey, and a fourth channel is ignored.
QImage sampleImage(const std::vector<float>& values, const SampleImageLayout& layout, const BrightnessRange& range) {
    QImage image(layout.width, layout.height, QImage::Format_RGB32);
    for (int pixel = 0; pixel < layout.height * layout.width; ++pixel) {
        const auto level = [&](int channel) {
            return range.levelOf(values[layout.valueIndex(pixel, layout.channels == 1 ? 0 : channel)]);
        };
        image.setPixel(pixel % layout.width, pixel / layout.width, qRgb(level(0), level(1), level(2)));
    }
    return image;
}

} // namespace

SampleGrid::SampleGrid(const Theme& theme) : theme_(theme) {
    setObjectName("samplePictures");
    setAccessibleName(tr("The first samples"));
    setFixedHeight(thumbnailRowCount * thumbnailRowHeight);
}

QList<QImage> SampleGrid::makePictures(const DataSample& sample) {
    constexpr int maxSide = 4 * thumbnailSide; // Larger images are shrunk once here, and not in every repaint.
    const std::optional<SampleImageLayout> layout = sampleImageLayout(sample.shape);
    if (!layout) {
        return {};
    }
    const BrightnessRange range = brightnessRangeOf(sample);
    QList<QImage> pictures;
    for (const std::vector<float>& values : sample.inputs) {
        QImage picture = sampleImage(values, *layout, range);
        if (std::max(layout->height, layout->width) > maxSide) {
            picture = picture.scaled(maxSide, maxSide, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        }
        pictures << picture;
    }
    return pictures;
}

void SampleGrid::display(QList<QImage> pictures, QStringList labels) {
    pictures_ = std::move(pictures);
    labels_ = std::move(labels);
    setAccessibleDescription(tr("Labels: %1").arg(labels_.join(", ")));
    update();
}

void SampleGrid::paintEvent(QPaintEvent* /*event*/) {
    constexpr int columnWidth = thumbnailSide + thumbnailGap;
    QPainter painter(this);
    painter.setFont(smallFont());
    painter.setPen(theme_.colour("muted"));
    const int columnCount = std::max(1, (width() + thumbnailGap) / columnWidth);
    for (int index = 0; index < pictures_.size() && index < columnCount * thumbnailRowCount; ++index) {
        const QImage& picture = pictures_[index];
        const int column = index % columnCount;
        const int row = index / columnCount;
        const QRect cell(column * columnWidth, row * thumbnailRowHeight, thumbnailSide, thumbnailSide);
        QRect frame({}, picture.size().scaled(cell.size(), Qt::KeepAspectRatio));
        frame.moveCenter(cell.center());
        // A small image is enlarged without smoothing, so that its pixels stay sharp.
        painter.setRenderHint(QPainter::SmoothPixmapTransform, picture.width() > thumbnailSide);
        painter.drawImage(frame, picture);
        painter.drawText(QRect(cell.left(), cell.bottom() + 2, thumbnailSide, 16), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(labels_.value(index), Qt::ElideRight, thumbnailSide));
    }
}

} // namespace paceline
