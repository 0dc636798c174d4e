#include "ui/pictures/picture_file.h"

#include "core/base/message.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QBuffer>
#include <QFileInfo>
#include <QFontDatabase>
#include <QPainter>
#include <QPdfWriter>

namespace paceline {
namespace {

constexpr int cssDotsPerInch = 96;

QSizeF sizeWithMargin(const Picture& picture) {
    return picture.size + 2 * QSizeF(pictureMargin, pictureMargin);
}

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

void requireFont() {
    if (QFontDatabase::families().isEmpty()) {
        throw Failure(message("no_font", "This machine has no font to draw text with. Install one, such as Debian's "
                                         "fonts-inter. An HTML report needs none."));
    }
}

void preparePdf(QPdfWriter& writer, const QString& title) {
    writer.setResolution(cssDotsPerInch);
    writer.setPageMargins({});
    // Qt also writes the title into XML, and doesn't escape it.
    writer.setTitle(title);
    writer.setDocumentXmpMetadata(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"/>)");
    writer.setCreator("Paceline " PACELINE_VERSION);
}

QByteArray picturePng(const Picture& picture, double scale) {
    QImage image((sizeWithMargin(picture) * scale).toSize(), QImage::Format_RGB32);
    image.fill(paperColour("card"));
    QPainter painter(&image);
    painter.scale(scale, scale);
    painter.translate(pictureMargin, pictureMargin);
    paintPicture(painter, picture);
    painter.end();
    image.setText("Software", "Paceline");
    QBuffer bytes;
    image.save(&bytes, "PNG");
    return bytes.data();
}

void checkPictureName(const QString& path) {
    if (!QStringList{"png", "svg", "pdf"}.contains(QFileInfo(path).suffix().toLower())) {
        throw Failure(
            message("unknown_format", "%1 names no kind of picture. Give a name that ends in .png, .svg or .pdf.")
                .arg(path));
    }
}

void savePicture(const Picture& picture, const QString& path) {
    checkPictureName(path);
    requireFont();
    const Picture whole = framed(picture);
    const QString suffix = QFileInfo(path).suffix().toLower();
    writeFile(path, suffix == "png"   ? picturePng(whole, 2)
                    : suffix == "svg" ? pictureSvg(whole, false).toUtf8()
                                      : picturePdf(whole));
}

} // namespace paceline
