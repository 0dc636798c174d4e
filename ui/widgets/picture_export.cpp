#include "ui/widgets/picture_export.h"

#include "ui/pictures/picture_file.h"

#include <QRegularExpression>

namespace paceline {

void PictureExport::askFor(const Picture& picture, const QString& runPath) {
    static const QRegularExpression unsafe(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    const auto save = [picture](const QString& path, const std::atomic<bool>& /*cancelled*/) {
        savePicture(picture, path);
        return Result();
    };
    ask(tr("Save the picture"), runPath + "-" + picture.title.toLower().replace(unsafe, "-").left(40),
        {{"PNG", {".png"}}, {"SVG", {".svg"}}, {"PDF", {".pdf"}}}, {save});
}

} // namespace paceline
