#include "ui/figures/media_content.h"

#include "core/support/wording.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QImageReader>
#include <QRegularExpression>

namespace paceline {
namespace {

/// The texts of this file.
class MediaWords {
    Q_DECLARE_TR_FUNCTIONS(paceline::MediaWords)
};

MediaContent decodeLoggedPng(const QString& base64) {
    constexpr int maxSide = 2048; // A rank writes at most half of that.
    QByteArray bytes = QByteArray::fromBase64(base64.toLatin1());
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer, "png");
    reader.setAutoDetectImageFormat(false);
    const QSize size = reader.size();
    const bool isAcceptable = size.isValid() && size.width() <= maxSide && size.height() <= maxSide;
    const QImage image = isAcceptable ? reader.read() : QImage();
    if (image.isNull()) {
        return {.text = MediaWords::tr("This image is damaged or too large.")};
    }
    return {.image = image.convertToFormat(image.hasAlphaChannel() ? QImage::Format_ARGB32 : QImage::Format_RGB32)};
}

} // namespace

MediaContent loadMedia(const RunDirectory& run, const MediaPlace& place) {
    constexpr qsizetype maxTextLength = 40'000; // A rank writes at most 20,000 characters, of one or two units each.
    try {
        const MediaEvent event = readMedia(run, place);
        return event.png.isEmpty() ? MediaContent{.text = event.text.left(maxTextLength)} : decodeLoggedPng(event.png);
    } catch (const Failure& failure) {
        return {.text = wording(failure.reason())};
    }
}

QString withVisibleControls(const QString& text) {
    static const QRegularExpression lineBreak(R"(\r\n|[\x{2028}\x{2029}])");
    const QString lines = QString::fromUtf8(text.toUtf8()).replace(lineBreak, "\n");
    QString shown;
    for (const QChar character : lines) {
        const uint code = character.unicode();
        const bool isControl = character.category() == QChar::Other_Control && code != '\n' && code != '\t';
        const bool changesDirection = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        if (isControl) {
            shown += QString(R"(\x%1)").arg(code, 2, 16, QChar('0'));
        } else if (changesDirection) {
            shown += QString(R"(\u%1)").arg(code, 4, 16, QChar('0'));
        } else {
            shown += character;
        }
    }
    return shown;
}

QImage fittedImage(const QImage& image, QSize bounds) {
    const int factor = std::min(bounds.width() / image.width(), bounds.height() / image.height());
    if (factor >= 1) {
        return image.scaled(image.size() * factor);
    }
    const QSize size = image.size().scaled(bounds, Qt::KeepAspectRatio).expandedTo({1, 1});
    return image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

QString mediaTitle(const RunData& data, const std::vector<MediaSeries>& media) {
    if (data.settings().workloadTraits().hasPretrainedModel) {
        return MediaWords::tr("Answers");
    }
    const auto endsWithImage = [](const MediaSeries& series) { return series.byStep.rbegin()->second.isImage; };
    if (std::ranges::none_of(media, endsWithImage)) {
        return MediaWords::tr("Texts");
    }
    return std::ranges::all_of(media, endsWithImage) ? MediaWords::tr("Images") : MediaWords::tr("Texts and images");
}

} // namespace paceline
