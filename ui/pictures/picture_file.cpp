#include "ui/pictures/picture_file.h"

#include "core/base/message.h"
#include "core/support/files.h"

#include <QBuffer>
#include <QFileInfo>
#include <QFontDatabase>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>

namespace paceline {
namespace {

constexpr int cssDotsPerInch = 96;

QSizeF sizeWithMargin(const Picture& picture) {
    return picture.size + 2 * QSizeF(pictureMargin, pictureMargin);
}

/// Renders one page that is as large as the picture.
QByteArray picturePdf(const Picture& picture) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter writer(&bytes);
    writer.setPageSize(QPageSize(sizeWithMargin(picture) / cssDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    preparePdf(writer, picture.title);
    QPainter painter(&writer);
    painter.translate(pictureMargin, pictureMargin);
    paintPicture(painter, picture);
    painter.end();
    return bytes.data();
}

} // namespace

void savePicture(const Picture& picture, const QString& path) {
    constexpr double pngScale = 2; // The image stays sharp on a high-resolution screen.
    checkPictureName(path);
    requireFont();
    const Picture captioned = withCaptionAndLegend(picture);
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "png") {
        writeFile(path, picturePng(captioned, pngScale));
    } else if (suffix == "svg") {
        writeFile(path, pictureSvg(captioned, SvgTarget::File).toUtf8());
    } else {
        writeFile(path, picturePdf(captioned));
    }
}

void checkPictureName(const QString& path) {
    if (!QStringList{"png", "svg", "pdf"}.contains(QFileInfo(path).suffix().toLower())) {
        throw Failure(
            message("unknown_format", "%1 names no kind of picture. Give a name that ends in .png, .svg or .pdf.")
                .arg(path));
    }
}

QByteArray picturePng(const Picture& picture, double scale) {
    QImage image((sizeWithMargin(picture) * scale).toSize(), QImage::Format_RGB32);
    image.fill(lightThemeColour("card"));
    QPainter painter(&image);
    painter.scale(scale, scale);
    painter.translate(pictureMargin, pictureMargin);
    paintPicture(painter, picture);
    painter.end();
    // This tag tells Paceline's own images, which it may overwrite, from the user's.
    image.setText("Software", "Paceline");
    QBuffer bytes;
    image.save(&bytes, "PNG");
    return bytes.data();
}

void preparePdf(QPdfWriter& writer, const QString& title) {
    writer.setResolution(cssDotsPerInch);
    writer.setPageMargins({});
    writer.setTitle(title);
    // Qt would also write the title into the XMP metadata without escaping it, so that metadata is left empty.
    writer.setDocumentXmpMetadata(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"/>)");
    writer.setCreator("Paceline " PACELINE_VERSION);
}

void requireFont() {
    if (QFontDatabase::families().isEmpty()) {
        throw Failure(message("no_font", "This machine has no font to draw text with. Install one, such as Debian's "
                                         "fonts-inter. An HTML report needs none."));
    }
}

} // namespace paceline
