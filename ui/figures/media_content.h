#pragma once

// Loads a logged text or image for the window or a report. A run may come from a stranger, so nothing in it is trusted.

#include "core/runs/series/run_data.h"

#include <QImage>

namespace paceline {

/// A text or an image. If an image can't be shown, the text says why.
struct MediaContent {
    QString text = {}; ///< It is as it was logged, so it may have control characters.
    QImage image = {};
};

/// It never throws. Only PNG files of a bounded size are decoded.
MediaContent loadMedia(const RunDirectory& run, const MediaPlace& place);

/// Spells out the characters that are invisible or would reorder the text, as in \x1b or \u202e. Tabs and line breaks
/// stay.
QString withVisibleControls(const QString& text);

/// Scales a large image down to fit `bounds`. A small one is enlarged by a whole factor, so its pixels stay sharp.
QImage fittedImage(const QImage& image, QSize bounds);

/// Names what the run has logged: answers, texts, images, or both.
QString mediaTitle(const RunData& data, const std::vector<MediaSeries>& media);

} // namespace paceline
