#include "ui/report/pdf_pages.h"

#include "ui/pictures/picture.h"

#include <QPainter>
#include <QTextLayout>

#include <numeric>

namespace paceline {

TextLines::TextLines(const QString& text, const QFont& font, double width, Qt::Alignment alignment)
    : layout_(std::make_shared<QTextLayout>(QString(text).replace('\n', QChar::LineSeparator), font)),
      lineHeight_(std::round(1.4 * font.pixelSize())) {
    QTextOption option(alignment);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    layout_->setTextOption(option);
    layout_->setCacheEnabled(true);
    layout_->beginLayout();
    for (QTextLine line = layout_->createLine(); line.isValid(); line = layout_->createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, 0.75 * lineHeight_ - line.ascent()});
    }
    layout_->endLayout();
}

int TextLines::count() const {
    return layout_->lineCount();
}

void TextLines::paintLine(QPainter& painter, int line, QPointF corner, const QString& colour) const {
    painter.setPen(paperColour(colour));
    layout_->lineAt(line).draw(&painter, corner);
}

void TextLines::paint(QPainter& painter, QPointF corner, const QString& colour) const {
    for (int line = 0; line < count(); ++line) {
        paintLine(painter, line, corner + QPointF(0, line * lineHeight_), colour);
    }
}

std::vector<std::vector<PlacedStrip>> paginate(const std::vector<Strip>& strips, double pageHeight) {
    std::vector<std::vector<PlacedStrip>> pages(1);
    double bottom = 0;
    for (auto strip = strips.begin(); strip != strips.end(); ++strip) {
        double together = strip->spaceAbove + strip->height;
        const bool follows = strip != strips.begin() && (strip - 1)->keepsNext;
        for (auto next = strip; !follows && next->keepsNext && next + 1 != strips.end(); ++next) {
            together += (next + 1)->spaceAbove + (next + 1)->height;
        }
        if (bottom > 0 && bottom + together > pageHeight) {
            pages.emplace_back();
            bottom = 0;
            if (strip->heading) {
                pages.back().push_back({strip->heading.get(), 0});
                bottom = strip->heading->height;
            }
        }
        bottom += bottom > 0 ? strip->spaceAbove : 0;
        pages.back().push_back({&*strip, bottom});
        bottom += strip->height;
    }
    return pages;
}

std::vector<double> fitColumns(std::vector<double> wanted, double width) {
    std::vector<double> sorted = wanted;
    std::ranges::sort(sorted);
    double widest = width;
    double left = width;
    for (size_t index = 0; index < sorted.size(); left -= sorted[index++]) {
        if (const double even = left / static_cast<double>(sorted.size() - index); sorted[index] > even) {
            widest = even;
            break;
        }
    }
    std::ranges::for_each(wanted, [&](double& own) { own = std::min(own, widest); });
    const double stretch = width / std::accumulate(wanted.begin(), wanted.end(), 0.0);
    std::ranges::for_each(wanted, [&](double& own) { own *= stretch; });
    return wanted;
}

} // namespace paceline
