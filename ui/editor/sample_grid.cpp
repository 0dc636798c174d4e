#include "ui/editor/sample_grid.h"

#include <QPainter>

#include <cmath>

namespace paceline {
namespace {

constexpr int sampleSide = 56;
constexpr int samplePitch = 80;
constexpr int sampleRows = 3;

} // namespace

SampleGrid::SampleGrid(const Theme& theme) : theme_(theme) {
    setObjectName("samplePictures");
    setAccessibleName(tr("The first samples"));
    setFixedHeight(sampleRows * samplePitch);
}

QList<QImage> SampleGrid::picturesOf(const DataSample& glimpse) {
    Shape shape = glimpse.shape;
    if (shape.size() == 2) {
        shape.insert(shape.begin(), 1);
    }
    const auto isChannels = [](int64_t size) { return size == 1 || size == 3 || size == 4; };
    if (shape.size() != 3 || !(isChannels(shape[0]) || isChannels(shape[2]))) {
        return {};
    }
    const bool last = !isChannels(shape[0]);
    const auto channels = static_cast<int>(shape[last ? 2 : 0]);
    const auto rows = static_cast<int>(shape[last ? 0 : 1]);
    const auto columns = static_cast<int>(shape[last ? 1 : 2]);
    if (std::min(rows, columns) < 4) {
        return {};
    }
    // Other values than bytes are stretched over the range that these samples have.
    float least = glimpse.bytes ? 0 : std::numeric_limits<float>::max();
    float most = glimpse.bytes ? 255 : std::numeric_limits<float>::lowest();
    for (const std::vector<float>& values : glimpse.inputs) {
        for (const float value : values) {
            least = std::isfinite(value) ? std::min(least, value) : least;
            most = std::isfinite(value) ? std::max(most, value) : most;
        }
    }
    QList<QImage> pictures;
    for (const std::vector<float>& values : glimpse.inputs) {
        QImage picture(columns, rows, QImage::Format_RGB32);
        for (int pixel = 0; pixel < rows * columns; ++pixel) {
            const auto level = [&](int colour) {
                const int channel = channels == 1 ? 0 : colour;
                const int at = last ? pixel * channels + channel : channel * rows * columns + pixel;
                const double part = (double{values[static_cast<size_t>(at)]} - least) / (double{most} - least);
                return std::isfinite(part) ? qRound(255 * part) : 0;
            };
            picture.setPixel(pixel % columns, pixel / columns, qRgb(level(0), level(1), level(2)));
        }
        pictures << (std::max(rows, columns) <= 4 * sampleSide
                         ? picture
                         : picture.scaled(4 * sampleSide, 4 * sampleSide, Qt::KeepAspectRatio,
                                          Qt::SmoothTransformation));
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
    QPainter painter(this);
    painter.setFont(smallFont());
    painter.setPen(theme_.colour("muted"));
    const int columns = std::max(1, (width() + 8) / (sampleSide + 8));
    for (int index = 0; index < pictures_.size() && index < columns * sampleRows; ++index) {
        const QRect cell(index % columns * (sampleSide + 8), index / columns * samplePitch, sampleSide, sampleSide);
        QRect frame({}, pictures_[index].size().scaled(cell.size(), Qt::KeepAspectRatio));
        frame.moveCenter(cell.center());
        painter.setRenderHint(QPainter::SmoothPixmapTransform, pictures_[index].width() > sampleSide);
        painter.drawImage(frame, pictures_[index]);
        painter.drawText(QRect(cell.left(), cell.bottom() + 2, sampleSide, 16), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(labels_.value(index), Qt::ElideRight, sampleSide));
    }
}

} // namespace paceline
