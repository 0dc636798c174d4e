#pragma once

// Calls need a QGuiApplication, but no display, and may come from any thread.

#include "ui/pictures/picture.h"

class QPdfWriter;

namespace paceline {

/// Writes it with its title and legend, as PNG, SVG or PDF by the name's ending. Throws a Failure.
void savePicture(const Picture& picture, const QString& path);
/// Throws a Failure unless savePicture() knows the name's ending.
void checkPictureName(const QString& path);

/// `scale` pixels for each of the picture's.
QByteArray picturePng(const Picture& picture, double scale);

/// Sets a writer to draw in CSS pixels, from the corner of the page.
void preparePdf(QPdfWriter& writer, const QString& title);

/// Throws a Failure if there is no font, as text would then be left out without a word.
void requireFont();

} // namespace paceline
