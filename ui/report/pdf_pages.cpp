#include "ui/report/pdf_pages.h"

#include "ui/pictures/picture.h"

#include <QPainter>
#include <QTextLayout>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace paceline {
namespace {

/// The room that must be left on a page for the strip at `index`. The first of several strips that are kept together
/// needs room for them all. The later ones need only their own, so that a group which is taller than a page still
/// breaks.
double roomNeededFor(const std::vector<Strip>& strips, size_t index) {
    double room = strips[index].spaceAbove + strips[index].height;
    const bool continuesGroup = index > 0 && strips[index - 1].keepWithNext;
    if (continuesGroup) {
        return room;
    }
    for (size_t next = index + 1; next < strips.size() && strips[next - 1].keepWithNext; ++next) {
        room += strips[next].spaceAbove + strips[next].height;
    }
    return room;
}

/// The width that the widest columns must be cut down to. Going from the narrowest column up, each keeps its width as
/// long as that is no more than an even share of the room that is left.
double columnWidthLimit(std::vector<double> widths, double totalWidth) {
    std::ranges::sort(widths);
    double roomLeft = totalWidth;
    for (size_t index = 0; index < widths.size(); ++index) {
        const double evenShare = roomLeft / static_cast<double>(widths.size() - index);
        if (widths[index] > evenShare) {
            return evenShare;
        }
        roomLeft -= widths[index];
    }
    return totalWidth;
}

} // namespace

TextLines::TextLines(const QString& text, const QFont& font, double width, Qt::Alignment alignment)
    : layout_(std::make_shared<QTextLayout>(QString(text).replace('\n', QChar::LineSeparator), font)),
      lineHeight_(std::round(1.4 * font.pixelSize())) {
    QTextOption option(alignment);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    layout_->setTextOption(option);
    layout_->setCacheEnabled(true);
    layout_->beginLayout();
    // All lines are laid out at the top, since each is painted by itself, and perhaps on another page.
    const double baseline = 0.75 * lineHeight_;
    for (QTextLine line = layout_->createLine(); line.isValid(); line = layout_->createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, baseline - line.ascent()});
    }
    layout_->endLayout();
}

int TextLines::count() const {
    return layout_->lineCount();
}

void TextLines::paintLine(QPainter& painter, int line, QPointF topLeft, const QString& colour) const {
    painter.setPen(lightThemeColour(colour));
    layout_->lineAt(line).draw(&painter, topLeft);
}

void TextLines::paint(QPainter& painter, QPointF topLeft, const QString& colour) const {
    for (int line = 0; line < count(); ++line) {
        paintLine(painter, line, topLeft + QPointF(0, line * lineHeight_), colour);
    }
}

std::vector<std::vector<PlacedStrip>> paginate(const std::vector<Strip>& strips, double pageHeight) {
    std::vector<std::vector<PlacedStrip>> pages(1);
    double usedHeight = 0;
    for (size_t index = 0; index < strips.size(); ++index) {
        const Strip& strip = strips[index];
        if (usedHeight > 0 && usedHeight + roomNeededFor(strips, index) > pageHeight) {
            pages.emplace_back();
            usedHeight = 0;
            if (strip.heading) {
                pages.back().push_back({.strip = strip.heading.get(), .top = 0});
                usedHeight = strip.heading->height;
            }
        }
        if (usedHeight > 0) {
            usedHeight += strip.spaceAbove;
        }
        pages.back().push_back({.strip = &strip, .top = usedHeight});
        usedHeight += strip.height;
    }
    return pages;
}

std::vector<double> fitColumns(std::vector<double> widths, double totalWidth) {
    const double limit = columnWidthLimit(widths, totalWidth);
    for (double& width : widths) {
        width = std::min(width, limit);
    }
    const double growth = totalWidth / std::accumulate(widths.begin(), widths.end(), 0.0);
    for (double& width : widths) {
        width *= growth;
    }
    return widths;
}

} // namespace paceline
