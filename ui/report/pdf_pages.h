#pragma once

// The typesetting behind a PDF report: it wraps text into lines, breaks pages, and fits a table's columns to the page.

#include <QFont>
#include <QRectF>

#include <functional>
#include <memory>
#include <vector>

class QPainter;
class QTextLayout;

namespace paceline {

/// Plain text that is wrapped into lines of a given width. Copies share one layout, so they are cheap.
class TextLines {
public:
    TextLines(const QString& text, const QFont& font, double width, Qt::Alignment alignment = Qt::AlignLeft);

    [[nodiscard]] int count() const;
    [[nodiscard]] double lineHeight() const { return lineHeight_; }
    [[nodiscard]] double height() const { return count() * lineHeight_; }
    void paintLine(QPainter& painter, int line, QPointF topLeft, const QString& colour) const;
    void paint(QPainter& painter, QPointF topLeft, const QString& colour) const;

private:
    std::shared_ptr<QTextLayout> layout_;
    double lineHeight_;
};

/// A horizontal slice of a document that no page break may cut, such as a line of text or a row of a table.
struct Strip {
    double height = 0;
    std::function<void(QPainter&)> paint = {}; ///< The painter's origin is at the strip's top left corner.
    double spaceAbove = 0;                     ///< It is dropped at the top of a page.
    bool keepWithNext = false;                 ///< No page break may follow this strip.
    /// A table's heading row. It is repeated above this strip if the strip starts a page.
    std::shared_ptr<const Strip> heading = {};
};

/// A strip with its distance from the top of the page's text area.
struct PlacedStrip {
    const Strip* strip = nullptr;
    double top = 0;
};

/// Fills pages with the strips, in order. There is always at least one page. The result points into `strips`.
std::vector<std::vector<PlacedStrip>> paginate(const std::vector<Strip>& strips, double pageHeight);

/// Returns widths that add up to `totalWidth`. If there is room to spare, all columns grow in proportion. Otherwise the
/// widest columns are cut down to one common width, and their text wraps.
std::vector<double> fitColumns(std::vector<double> widths, double totalWidth);

} // namespace paceline
