#include "ui/plan/stage_map.h"

#include "ui/figures/plan_figures.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace paceline {
namespace {

/// The strip above the rows has the stages' names, and a knob on each boundary.
constexpr int stageHeaderHeight = 22;
/// A stage boundary can be grabbed from this many pixels away.
constexpr double stageBoundaryReach = 6;

/// The last word of a layer's type, or its usual abbreviation if that word doesn't fit.
QString shortLayerType(const QString& type, const QFontMetrics& metrics, int maxWidth) {
    static const QMap<QString, QString> abbreviations = {{"linear", "lin"},   {"conv2d", "conv"},  {"embedding", "emb"},
                                                         {"dropout", "drop"}, {"flatten", "flat"}, {"concat", "cat"},
                                                         {"block", "blk"}};
    QString word = type.section('_', -1);
    if (metrics.horizontalAdvance(word) <= maxWidth) {
        return word;
    }
    return metrics.elidedText(abbreviations.value(word, word), Qt::ElideRight, maxWidth);
}

/// The layer's number, and its type on a second line. Each is left out if the chip has no room for it.
QString layerChipText(const PlanNode& node, const QSizeF& chipSize, const QFontMetrics& metrics) {
    constexpr int minWidthForType = 24;
    const QString number = QString::fromStdString(node.keys.front());
    const int maxWidth = static_cast<int>(chipSize.width()) - 2;
    QString text;
    if (metrics.horizontalAdvance(number) <= maxWidth && chipSize.height() >= metrics.height()) {
        text = number;
    }
    if (maxWidth >= minWidthForType && chipSize.height() >= 2 * metrics.height() - 4) {
        text += "\n" + shortLayerType(QString::fromStdString(node.type), metrics, maxWidth);
    }
    return text;
}

} // namespace

StageMap::StageMap(const Theme& theme) : PlanRows(theme, stageHeaderHeight, /*bottomMargin=*/4) {
    setObjectName("stageMap");
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Layers by device"));
    setAccessibleDescription(tr("Left and right choose a layer; up and down move it to another rank."));
}

const Members& StageMap::holdersOf(int node) const {
    return run()->plan.placement.holders[static_cast<size_t>(node)];
}

double StageMap::leftEdgeX(int node) const {
    return labelWidth() + (width() - labelWidth() - 1.0) * node / nodeCount();
}

QRectF StageMap::chipRect(int node, int member) const {
    const QRectF cell(leftEdgeX(node), rowTop(member), columnWidth(), rowHeight());
    const double sideGap = std::min(2.0, cell.width() / 8);
    const double bottomGap = std::min(4.0, cell.height() / 8);
    return cell.adjusted(sideGap, 0, -sideGap, -bottomGap);
}

void StageMap::paintEvent(QPaintEvent* /*event*/) {
    if (run() == nullptr) {
        return;
    }
    QPainter painter(this);
    paintLabels(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    paintChips(painter);
    paintSkipConnections(painter);
    paintStages(painter);
}

void StageMap::paintChips(QPainter& painter) const {
    for (int member = 0; member < memberCount(); ++member) {
        const QRectF row = chipRect(0, member).united(chipRect(nodeCount() - 1, member));
        painter.fillRect(row, theme().colour("window"));
    }
    for (int node = 0; node < nodeCount(); ++node) {
        const PlanNode& layer = run()->plan.model.nodes[static_cast<size_t>(node)];
        const bool hasWeights = !layer.tensors.empty();
        const bool isOutlined = node == selectedNode_ && hasFocus();
        for (const int member : holdersOf(node)) {
            const QRectF chip = chipRect(node, member);
            QColor fill = theme().colour(rankColour(run()->rankOf(member)));
            fill.setAlphaF(hasWeights ? 0.45F : 0.2F);
            painter.setBrush(fill);
            painter.setPen(isOutlined ? QPen(theme().colour("text")) : QPen(Qt::NoPen));
            painter.drawRoundedRect(chip, 3, 3);
            painter.setPen(theme().colour("text"));
            painter.drawText(chip.adjusted(0, -2, 0, 2), Qt::AlignCenter,
                             layerChipText(layer, chip.size(), painter.fontMetrics()));
        }
    }
}

void StageMap::paintSkipConnections(QPainter& painter) const {
    constexpr double sagPixels = 6;
    const auto belowLowestChip = [this](int node) {
        const QRectF chip = chipRect(node, holdersOf(node).back());
        return QPointF(chip.center().x(), chip.bottom());
    };
    for (int node = 0; node < nodeCount(); ++node) {
        for (const int input : run()->plan.model.nodes[static_cast<size_t>(node)].inputs) {
            const bool skipsLayers = input >= 0 && input < node - 1;
            if (skipsLayers) {
                const QPointF start = belowLowestChip(input);
                const QPointF end = belowLowestChip(node);
                const double controlY = std::max(start.y(), end.y()) + sagPixels;
                QPainterPath path(start);
                path.cubicTo({start.x(), controlY}, {end.x(), controlY}, end);
                painter.strokePath(path, QPen(theme().colour("muted"), 1));
            }
        }
    }
}

void StageMap::paintStages(QPainter& painter) const {
    const std::vector<int>& stageOf = run()->plan.placement.stageOf;
    int firstNode = 0;
    while (firstNode < nodeCount()) {
        const int stage = stageOf[static_cast<size_t>(firstNode)];
        const auto endNode = static_cast<int>(std::ranges::upper_bound(stageOf, stage) - stageOf.begin());
        const double left = leftEdgeX(firstNode);
        const QRectF header(left, 0, leftEdgeX(endNode) - left, stageHeaderHeight - 4);

        // The stage gets the longest name that fits, if any does.
        painter.setPen(theme().colour("muted"));
        for (const QString& name : {tr("Stage %1").arg(stage), QString::number(stage)}) {
            if (painter.fontMetrics().horizontalAdvance(name) + 2 * stageBoundaryReach < header.width()) {
                painter.drawText(header, Qt::AlignCenter, name);
                break;
            }
        }
        if (firstNode > 0) {
            const double halfWidth = std::min(1.0, header.width() / 16);
            const QRectF line(left - halfWidth, 4, 2 * halfWidth, height() - 8);
            const QRectF knob(left - 4 * halfWidth, 2, 8 * halfWidth, stageHeaderHeight - 8);
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme().colour("accent"));
            painter.drawRect(line);
            painter.drawRoundedRect(knob, 3, 3);
        }
        firstNode = endNode;
    }
}

std::optional<StageMap::Move> StageMap::draggableAt(QPointF point) const {
    if (run() == nullptr || point.x() < labelWidth()) {
        return std::nullopt;
    }
    const bool isInHeader = point.y() < stageHeaderHeight;
    const double columns = xToColumns(point.x());

    const std::vector<int>& stageOf = run()->plan.placement.stageOf;
    const int nodeAfterEdge = std::clamp(qRound(columns), 0, nodeCount() - 1);
    const int stage = stageOf[static_cast<size_t>(nodeAfterEdge)];
    const bool edgeIsBoundary = nodeAfterEdge > 0 && stageOf[static_cast<size_t>(nodeAfterEdge) - 1] != stage;
    // Between narrow chips the boundary's reach shrinks, so that the chips can still be grabbed. Its knob stays wide.
    const double reach = isInHeader ? 2 * stageBoundaryReach : std::min(stageBoundaryReach, chipRect(0, 0).width() / 4);
    if (edgeIsBoundary && std::abs(point.x() - leftEdgeX(nodeAfterEdge)) <= reach) {
        return Move{.stage = stage, .node = nodeAfterEdge};
    }

    const int node = std::clamp(static_cast<int>(columns), 0, nodeCount() - 1);
    const int member = nearestMember(point.y());
    if (!isInHeader && std::ranges::binary_search(holdersOf(node), member)) {
        return Move{.node = node, .member = member};
    }
    return std::nullopt;
}

QString StageMap::nodeDescription(int node) const {
    // The cells are the layer's name, type, output shape, parameters, stage, ranks and tensor-parallel split.
    const QStringList cells = PlanFigures::layers(*run()).rows.value(node);
    return tr("Layer %1: %2, output %3\n%4 parameters %7\nStage %5, rank %6")
        .arg(cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]);
}

void StageMap::select(int node) {
    selectedNode_ = std::clamp(node, 0, nodeCount() - 1);
    setAccessibleDescription(nodeDescription(selectedNode_));
    update();
}

void StageMap::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        dragStart_ = draggableAt(event->position());
        dragPosition_ = dragStart_.value_or(Move());
    }
    if (dragStart_ && !dragStart_->movesBoundary()) {
        select(dragStart_->node);
    }
}

void StageMap::showHoverFeedback(const QMouseEvent& event) {
    const std::optional<Move> draggable = draggableAt(event.position());
    QString tip;
    if (!draggable) {
        setCursor(Qt::ArrowCursor);
    } else if (draggable->movesBoundary()) {
        setCursor(Qt::SplitHCursor);
    } else {
        setCursor(Qt::OpenHandCursor);
        tip = plainToolTip(nodeDescription(draggable->node));
    }
    QToolTip::showText(event.globalPosition().toPoint(), tip, this);
}

void StageMap::mouseMoveEvent(QMouseEvent* event) {
    if (!dragStart_) {
        showHoverFeedback(*event);
        return;
    }
    const Move start = *dragStart_;
    Move move = start;
    if (move.movesBoundary()) {
        move.node = std::clamp(qRound(xToColumns(event->position().x())), 1, nodeCount() - 1);
    } else {
        move.member = nearestMember(event->position().y());
    }
    if (move == dragPosition_) {
        return;
    }
    dragPosition_ = move;
    if (move == start) {
        Q_EMIT moveCancelled();
    } else {
        Q_EMIT moveProposed(move);
    }
}

void StageMap::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && dragStart_) {
        dragStart_.reset();
        Q_EMIT moveDropped();
    }
}

void StageMap::moveSelectedNode(bool upwards) {
    select(selectedNode_); // The model may have lost layers since the node was selected.
    const Members& holders = holdersOf(selectedNode_);
    const int member = upwards ? holders.front() - 1 : holders.back() + 1;
    if (member >= 0 && member < memberCount()) {
        Q_EMIT moveProposed({.node = selectedNode_, .member = member});
        Q_EMIT moveDropped();
    }
}

void StageMap::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const bool hasPlan = run() != nullptr;
    if (key == Qt::Key_Escape && dragStart_) {
        dragStart_.reset();
        Q_EMIT moveCancelled();
    } else if (hasPlan && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        select(selectedNode_ + (key == Qt::Key_Left ? -1 : 1));
    } else if (hasPlan && !dragStart_ && (key == Qt::Key_Up || key == Qt::Key_Down)) {
        moveSelectedNode(key == Qt::Key_Up);
    } else {
        PlanRows::keyPressEvent(event);
    }
}

} // namespace paceline
