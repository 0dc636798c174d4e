#include "ui/editor/form/share_bar.h"

#include "core/support/number_text.h"
#include "core/training/schedule/data_order.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace paceline {

ShareBar::ShareBar(const Theme& theme) : theme_(theme) {
    setObjectName("shareBar");
    setAccessibleName(tr("Shares of the work"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setFixedHeight(32);
}

void ShareBar::display(const std::vector<double>& weights, std::vector<int> ranks, QStringList names) {
    if (!beforeDrag_.empty() && weights.size() == parts_.size()) {
        return;
    }
    for (total_ = 100; total_ < 10 * std::ssize(weights);) {
        total_ *= 10;
    }
    beforeDrag_.clear();
    parts_ = apportion(total_, weights);
    for (int64_t& part : parts_) {
        if (part == 0) {
            --*std::ranges::max_element(parts_);
            part = 1;
        }
    }
    ranks_ = std::move(ranks);
    names_ = std::move(names);
    edge_ = std::min(edge_, parts_.size() - 2);
    QStringList lines;
    for (size_t replica = 0; replica < std::min<size_t>(parts_.size(), 32); ++replica) {
        lines << shareText(replica) + "  " + names_[static_cast<qsizetype>(replica)];
    }
    setToolTip(plainTip(lines.join('\n')));
    setAccessibleDescription(lines.join('\n') + "\n" +
                             tr("Left and right move a boundary; up and down choose another."));
    update();
}

QString ShareBar::shareText(size_t replica) const {
    const double share = static_cast<double>(parts_[replica]) / static_cast<double>(total_);
    return QString("%1 · %2").arg(ranks_[replica]).arg(percentText(share, total_ > 100 ? 1 : 0));
}

double ShareBar::edgeOf(size_t replica) const {
    const int64_t sum = std::reduce(parts_.begin(), parts_.begin() + static_cast<std::ptrdiff_t>(replica) + 1);
    return width() * static_cast<double>(sum) / static_cast<double>(total_);
}

size_t ShareBar::nearestEdge(double x) const {
    size_t nearest = 0;
    for (size_t edge = 1; edge + 1 < parts_.size(); ++edge) {
        nearest = std::abs(edgeOf(edge) - x) < std::abs(edgeOf(nearest) - x) ? edge : nearest;
    }
    return nearest;
}

void ShareBar::shift(int64_t amount) {
    amount = std::clamp(amount, 1 - parts_[edge_], parts_[edge_ + 1] - 1);
    parts_[edge_] += amount;
    parts_[edge_ + 1] -= amount;
    update();
}

void ShareBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (size_t replica = 0; replica < parts_.size(); ++replica) {
        const double left = replica == 0 ? 0 : edgeOf(replica - 1);
        const double gap = std::min(1.0, (edgeOf(replica) - left) / 4);
        const QRectF part(QPointF(left + gap, 3), QPointF(edgeOf(replica) - gap, height() - 3));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme_.colour(rankColour(ranks_[replica])));
        painter.drawRoundedRect(part, 4, 4);
        painter.setPen(theme_.colour(theme_.isDark() ? "onAccent" : "text"));
        for (const QString& text : {shareText(replica), QString::number(ranks_[replica])}) {
            if (fontMetrics().horizontalAdvance(text) + 12 < part.width()) {
                painter.drawText(part, Qt::AlignCenter, text);
                break;
            }
        }
    }
    for (size_t edge = 0; edge + 1 < parts_.size(); ++edge) {
        if (const bool chosen = hasFocus() && edge == edge_; chosen || parts_.size() <= 16) {
            painter.setPen(theme_.colour(chosen ? "card" : "muted"));
            painter.setBrush(theme_.colour(chosen ? "accent" : "card"));
            painter.drawRoundedRect(QRectF(edgeOf(edge) - 3, chosen ? 0.5 : 7.5, 6, height() - (chosen ? 1 : 15)), 3,
                                    3);
        }
    }
}

void ShareBar::mousePressEvent(QMouseEvent* event) {
    const size_t edge = nearestEdge(event->position().x());
    if (event->button() == Qt::LeftButton && std::abs(edgeOf(edge) - event->position().x()) <= 12) {
        edge_ = edge;
        beforeDrag_ = parts_;
        update();
    }
}

void ShareBar::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (beforeDrag_.empty()) {
        setCursor(std::abs(edgeOf(nearestEdge(x)) - x) <= 12 ? Qt::SplitHCursor : Qt::ArrowCursor);
    } else {
        shift(std::llround((x - edgeOf(edge_)) / width() * static_cast<double>(total_)));
    }
}

void ShareBar::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const std::vector<int64_t> before = std::exchange(beforeDrag_, {}); !before.empty() && before != parts_) {
        Q_EMIT moved();
    }
}

void ShareBar::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape && !beforeDrag_.empty()) {
        parts_ = std::exchange(beforeDrag_, {});
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        shift(key == Qt::Key_Left ? -1 : 1);
        Q_EMIT moved();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        edge_ = (edge_ + (key == Qt::Key_Down ? 1 : parts_.size() - 2)) % (parts_.size() - 1);
    } else {
        QWidget::keyPressEvent(event);
    }
    update();
}

} // namespace paceline
