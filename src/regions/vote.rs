//! The label that most of a region's pixels have, by Boyer and Moore's vote.

/// The leading label, and by how many pixels it leads. If any label has a majority, it is this one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vote {
    pub label: u32,
    pub lead: u32,
}

impl Vote {
    pub fn add(&mut self, other: Self) {
        if self.label == other.label {
            self.lead += other.lead;
        } else {
            self.label = if other.lead > self.lead { other.label } else { self.label };
            self.lead = self.lead.abs_diff(other.lead);
        }
    }
}
