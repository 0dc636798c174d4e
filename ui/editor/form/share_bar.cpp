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

void ShareBar::display(std::vector<Replica> replicas) {
    if (isDragging() && replicas.size() == shares_.size()) {
        return;
    }
    replicas_ = std::move(replicas);
    sharesBeforeDrag_.clear();
    total_ = 100;
    while (total_ < 10 * std::ssize(replicas_)) { // An average share is at least 10, so that it can be adjusted finely.
        total_ *= 10;
    }
    std::vector<double> weights(replicas_.size());
    std::ranges::transform(replicas_, weights.begin(), &Replica::weight);
    shares_ = apportion(total_, weights);
    for (int64_t& share : shares_) {
        if (share == 0) { // `ddp.partition_ratios` allows no 0, so 1 is taken from the largest share.
            *std::ranges::max_element(shares_) -= 1;
            share = 1;
        }
    }
    selectedBoundary_ = std::min(selectedBoundary_, shares_.size() - 2);
    updateDescriptions();
    update();
}

void ShareBar::updateDescriptions() {
    constexpr size_t maxListedReplicas = 32;
    QStringList lines;
    for (size_t replica = 0; replica < std::min(shares_.size(), maxListedReplicas); ++replica) {
        lines << shareText(replica) + "  " + replicas_[replica].device;
    }
    setToolTip(plainToolTip(lines.join('\n')));
    lines << tr("Left and right move a boundary; up and down choose another.");
    setAccessibleDescription(lines.join('\n'));
}

QString ShareBar::shareText(size_t replica) const {
    const double fraction = static_cast<double>(shares_[replica]) / static_cast<double>(total_);
    const int decimals = total_ > 100 ? 1 : 0;
    return QString("%1 · %2").arg(replicas_[replica].firstRank).arg(percentText(fraction, decimals));
}

double ShareBar::rightEdgeX(size_t replica) const {
    const int64_t sum = std::reduce(shares_.begin(), shares_.begin() + static_cast<std::ptrdiff_t>(replica) + 1);
    return width() * static_cast<double>(sum) / static_cast<double>(total_);
}

std::optional<size_t> ShareBar::boundaryNear(double x) const {
    constexpr double reachPixels = 12;
    const auto distanceTo = [&](size_t boundary) { return std::abs(rightEdgeX(boundary) - x); };
    size_t nearest = 0;
    for (size_t boundary = 1; boundary + 1 < shares_.size(); ++boundary) {
        if (distanceTo(boundary) < distanceTo(nearest)) {
            nearest = boundary;
        }
    }
    return distanceTo(nearest) <= reachPixels ? std::optional(nearest) : std::nullopt;
}

void ShareBar::moveSelectedBoundary(int64_t amount) {
    int64_t& leftShare = shares_[selectedBoundary_];
    int64_t& rightShare = shares_[selectedBoundary_ + 1];
    amount = std::clamp(amount, 1 - leftShare, rightShare - 1);
    leftShare += amount;
    rightShare -= amount;
    update();
}

void ShareBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintSegments(painter);
    paintHandles(painter);
}

void ShareBar::paintSegments(QPainter& painter) const {
    for (size_t replica = 0; replica < shares_.size(); ++replica) {
        const int rank = replicas_[replica].firstRank;
        const double left = replica == 0 ? 0 : rightEdgeX(replica - 1);
        const double right = rightEdgeX(replica);
        const double gap = std::min(1.0, (right - left) / 4);
        const QRectF segment(QPointF(left + gap, 3), QPointF(right - gap, height() - 3));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme_.colour(rankColour(rank)));
        painter.drawRoundedRect(segment, 4, 4);

        // The segment gets the longest label that fits, if any does.
        painter.setPen(theme_.colour(theme_.isDark() ? "onAccent" : "text"));
        for (const QString& label : {shareText(replica), QString::number(rank)}) {
            if (fontMetrics().horizontalAdvance(label) + 12 < segment.width()) {
                painter.drawText(segment, Qt::AlignCenter, label);
                break;
            }
        }
    }
}

void ShareBar::paintHandles(QPainter& painter) const {
    constexpr size_t maxReplicasWithHandles = 16; // With more replicas, the handles would hide the segments.
    constexpr double handleRadius = 3;
    for (size_t boundary = 0; boundary + 1 < shares_.size(); ++boundary) {
        const bool isSelected = hasFocus() && boundary == selectedBoundary_;
        if (!isSelected && shares_.size() > maxReplicasWithHandles) {
            continue;
        }
        const double margin = isSelected ? 0.5 : 7.5;
        const QRectF handle(rightEdgeX(boundary) - handleRadius, margin, 2 * handleRadius, height() - 2 * margin);
        painter.setPen(theme_.colour(isSelected ? "card" : "muted"));
        painter.setBrush(theme_.colour(isSelected ? "accent" : "card"));
        painter.drawRoundedRect(handle, handleRadius, handleRadius);
    }
}

void ShareBar::mousePressEvent(QMouseEvent* event) {
    const std::optional<size_t> boundary = boundaryNear(event->position().x());
    if (event->button() == Qt::LeftButton && boundary) {
        selectedBoundary_ = *boundary;
        sharesBeforeDrag_ = shares_;
        update();
    }
}

void ShareBar::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (isDragging()) {
        const double fractionOfBar = (x - rightEdgeX(selectedBoundary_)) / width();
        moveSelectedBoundary(std::llround(fractionOfBar * static_cast<double>(total_)));
    } else {
        setCursor(boundaryNear(x) ? Qt::SplitHCursor : Qt::ArrowCursor);
    }
}

void ShareBar::mouseReleaseEvent(QMouseEvent* /*event*/) {
    const bool hasMoved = isDragging() && shares_ != sharesBeforeDrag_;
    sharesBeforeDrag_.clear();
    if (hasMoved) {
        Q_EMIT sharesEdited();
    }
}

void ShareBar::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const size_t boundaryCount = shares_.size() - 1;
    if (key == Qt::Key_Escape && isDragging()) {
        shares_ = sharesBeforeDrag_;
        sharesBeforeDrag_.clear();
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        moveSelectedBoundary(key == Qt::Key_Left ? -1 : 1);
        Q_EMIT sharesEdited();
    } else if (key == Qt::Key_Down) {
        selectedBoundary_ = (selectedBoundary_ + 1) % boundaryCount;
    } else if (key == Qt::Key_Up) {
        selectedBoundary_ = (selectedBoundary_ + boundaryCount - 1) % boundaryCount;
    } else {
        QWidget::keyPressEvent(event);
    }
    update();
}

} // namespace paceline
