#pragma once

#include <QFont>
#include <QRectF>

#include <functional>
#include <memory>
#include <vector>

class QPainter;
class QTextLayout;

namespace paceline {

/// Plain text broken into lines of a width.
class TextLines {
public:
    TextLines(const QString& text, const QFont& font, double width, Qt::Alignment alignment = Qt::AlignLeft);

    [[nodiscard]] int count() const;
    [[nodiscard]] double lineHeight() const { return lineHeight_; }
    [[nodiscard]] double height() const { return count() * lineHeight_; }
    /// `corner` is that line's top left.
    void paintLine(QPainter& painter, int line, QPointF corner, const QString& colour) const;
    void paint(QPainter& painter, QPointF corner, const QString& colour) const;

private:
    std::shared_ptr<QTextLayout> layout_;
    double lineHeight_;
};

/// A slice of a document, as wide as the page, that no page break may cut.
struct Strip {
    double height = 0;
    std::function<void(QPainter&)> paint; ///< From its own top left.
    double spaceAbove = 0;                ///< Dropped at the top of a page.
    bool keepsNext = false;
    std::shared_ptr<const Strip> heading = {}; ///< Repeated above it at the top of a page.
};

struct PlacedStrip {
    const Strip* strip = nullptr;
    double top = 0;
};

/// The result points into `strips`. There is always a page.
std::vector<std::vector<PlacedStrip>> paginate(const std::vector<Strip>& strips, double pageHeight);

/// Each column gets what it wants if all can. Else the widest give way, and wrap.
std::vector<double> fitColumns(std::vector<double> wanted, double width);

} // namespace paceline
