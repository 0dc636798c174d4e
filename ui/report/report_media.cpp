#include "ui/report/report_media.h"

#include "ui/figures/media_content.h"

#include <QBuffer>
#include <QPainter>

namespace paceline {
namespace {

constexpr int minReportImageSide = 96; ///< A smaller image is enlarged here, as a viewer would blur it.
constexpr int maxReportImageSide = 512;

/// Evenly spread steps of the series, with its first and its last.
std::vector<qint64> stepsForReport(const MediaSeries& series, size_t maxSteps) {
    std::vector<qint64> all;
    all.reserve(series.byStep.size());
    for (const auto& [step, place] : series.byStep) {
        all.push_back(step);
    }
    if (all.size() <= maxSteps) {
        return all;
    }
    std::vector<qint64> chosen;
    chosen.reserve(maxSteps);
    for (size_t index = 0; index < maxSteps; ++index) {
        chosen.push_back(all[index * (all.size() - 1) / (maxSteps - 1)]);
    }
    return chosen;
}

/// The pixels are painted into a new image, so nothing else of the logged file gets into the report.
QByteArray pngForReport(const QImage& logged) {
    QImage image(logged.size(), QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter(&image).drawImage(image.rect(), logged);
    image.setText("Software", "Paceline"); // A later report may replace a file with this tag.
    QBuffer bytes;
    image.save(&bytes, "PNG");
    return bytes.data();
}

/// Halves the number of pixels until the file has at most `maxBytes`.
QByteArray pngWithin(const QImage& image, qsizetype maxBytes) {
    constexpr int minSide = 16;
    constexpr double shrinkFactor = 0.7;
    int side = std::clamp(std::max(image.width(), image.height()), minReportImageSide, maxReportImageSide);
    QByteArray png = pngForReport(fittedImage(image, {side, side}));
    while (png.size() > maxBytes && side > minSide) {
        side = static_cast<int>(side * shrinkFactor);
        png = pngForReport(fittedImage(image, {side, side}));
    }
    return png;
}

/// A small image is shown enlarged, and a large one at about the size of a chart.
QSize shownSizeOf(const QImage& image) {
    constexpr int maxSide = 256;
    const int side = std::clamp(std::max(image.width(), image.height()), minReportImageSide, maxSide);
    return image.size().scaled(side, side, Qt::KeepAspectRatio).expandedTo({1, 1});
}

MediaTable::Cell mediaCellOf(const MediaContent& content, qsizetype maxImageBytes) {
    if (content.image.isNull()) {
        return {.text = content.text};
    }
    return {.png = pngWithin(content.image, maxImageBytes), .shownSize = shownSizeOf(content.image)};
}

} // namespace

std::vector<Block> mediaBlocks(const RunData& data, const ReportSizing& sizing, size_t runCount) {
    constexpr qsizetype maxColumns = 3;
    const auto maxNames = static_cast<size_t>(sizing.allowed({.full = 18, .fullUntilLevel = 2, .minimum = 3}));
    const auto maxSteps = static_cast<size_t>(sizing.allowed({.full = 8, .fullUntilLevel = 1, .minimum = 2}));
    const qsizetype imageBytes = sizing.allowed({.full = 1'000'000, .fullUntilLevel = 0, .minimum = 10'000});
    std::vector<MediaSeries> media = data.media();
    bool leavesOutSome = media.size() > maxNames;
    media.resize(std::min(media.size(), maxNames));

    size_t imageCount = 0;
    for (const MediaSeries& series : media) {
        for (const qint64 step : stepsForReport(series, maxSteps)) {
            imageCount += series.byStep.at(step).isImage ? 1 : 0;
        }
    }
    const qsizetype maxImageBytes = imageBytes / static_cast<qsizetype>(std::max<size_t>(1, imageCount * runCount));

    // Neighbours that were logged at the same steps share a table.
    std::vector<Block> blocks;
    std::vector<qint64> stepsOfLastTable;
    for (const MediaSeries& series : media) {
        const std::vector<qint64> steps = stepsForReport(series, maxSteps);
        leavesOutSome |= steps.size() < series.byStep.size();
        if (steps != stepsOfLastTable || std::get<MediaTable>(blocks.back()).names.size() == maxColumns) {
            blocks.emplace_back(MediaTable{.rows = std::vector<MediaTable::Row>(steps.size())});
            stepsOfLastTable = steps;
        }
        auto& table = std::get<MediaTable>(blocks.back());
        table.names << series.name;
        for (size_t row = 0; row < steps.size(); ++row) {
            const MediaContent content = loadMedia(data.directory(), series.byStep.at(steps[row]));
            table.rows[row].step = countText(steps[row]);
            table.rows[row].cells.push_back(mediaCellOf(content, maxImageBytes));
        }
    }
    if (leavesOutSome) {
        const QString note = Document::tr("A report has up to %1 names, at up to %2 steps each. Monitor shows all.");
        blocks.emplace_back(Paragraph{note.arg(maxNames).arg(maxSteps), Paragraph::Role::Muted});
    }
    return blocks;
}

} // namespace paceline
