#include "ui/widgets/picture_export.h"

#include "ui/pictures/picture_file.h"

#include <QRegularExpression>

namespace paceline {

void PictureExport::askToSave(const Picture& picture, const QString& runPath) {
    constexpr qsizetype maxTitleLength = 40;
    // The title "Learning rate" becomes "learning-rate".
    static const QRegularExpression nonWordCharacters(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString stem = runPath + "-" + picture.title.toLower().replace(nonWordCharacters, "-").left(maxTitleLength);
    const QList<Format> formats = {{"PNG", {".png"}}, {"SVG", {".svg"}}, {"PDF", {".pdf"}}};
    const auto write = [picture](const QString& path, const std::atomic<bool>& /*cancelled*/) {
        savePicture(picture, path);
        return Result();
    };
    askAndWrite(tr("Save the picture"), stem, formats, {.write = write});
}

} // namespace paceline
