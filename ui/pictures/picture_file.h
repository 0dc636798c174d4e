#pragma once

// Saves a Picture as a PNG, SVG or PDF file.
//
// These functions need a QGuiApplication, but no display, and may be called from any thread.

#include "ui/pictures/picture.h"

class QPdfWriter;

namespace paceline {

/// Writes the picture with its title and legend, in the format that the path's extension names. Throws a Failure.
void savePicture(const Picture& picture, const QString& path);
/// Throws a Failure unless savePicture() knows the path's extension.
void checkPictureName(const QString& path);

/// Renders the picture with `scale` pixels for each CSS pixel.
QByteArray picturePng(const Picture& picture, double scale);

/// Sets a PDF's metadata, and makes the writer draw in CSS pixels from the corner of the page.
void preparePdf(QPdfWriter& writer, const QString& title);

/// Throws a Failure if the machine has no font. Qt would then silently leave out all text.
void requireFont();

} // namespace paceline
