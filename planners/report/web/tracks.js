// Where each person of a crowd is at any moment, from what tracks.py wrote.

const SPEED_SPAN = 0.4; // s at least, over which a speed is taken, since positions are rounded

const bitAt = (bits, n) => (bits[n >> 3] >> (7 - (n & 7))) & 1;

function summedTwice(bytes, grain) {
  const count = bytes.length / 4;
  const metres = new Float32Array(count);
  for (let n = 0, place = 0, pace = 0; n < count; n++) {
    const coded = bytes[n] | (bytes[count + n] << 8) | (bytes[2 * count + n] << 16) | (bytes[3 * count + n] << 24);
    metres[n] = grain * (place += pace += (coded >>> 1) ^ -(coded & 1));
  }
  return metres;
}

class Tracks {
  constructor({ frames, step, people, present, grain, axes, circle, turns, shut }, everyone) {
    Object.assign(this, { frames, step, people, shut });
    [this.x, this.y, this.z] = axes.map((bytes) => summedTwice(bytes, grain));
    let turn = 0;
    this.heading = new Float32Array(turns.length).map((_, n) => (2 * Math.PI * (turn = (turn + turns[n]) % circle)) / circle);
    this.column = new Int32Array(everyone).fill(-1);
    people.forEach((person, k) => (this.column[person] = k));
    this.rows = new Int32Array(frames * people.length); // person after person; -1 off the floor
    this.stirs = new Uint32Array(frames); // how many come, go or move before the next frame
    for (let n = 0, row = 0; n < this.rows.length; n++) {
      const [frame, here] = [n % frames, bitAt(present, n)];
      this.rows[n] = here ? row++ : -1;
      if (!frame) continue;
      const [a, b] = [this.rows[n - 1], this.rows[n]];
      if (a < 0 !== b < 0 || (here && this.gap(a, b) > 0.1 * step + grain)) this.stirs[frame - 1]++;
    }
  }

  frameAt(moment) {
    return Math.min(Math.floor(moment / this.step + 1e-6), this.frames - 1);
  }

  row(person, frame) {
    const column = this.column[person];
    return column < 0 || frame < 0 || frame >= this.frames ? -1 : this.rows[column * this.frames + frame];
  }

  gap(a, b) {
    return Math.hypot(this.x[b] - this.x[a], this.y[b] - this.y[a]);
  }

  // Fills in `pose` and gives it, or gives null for someone who is off the floor.
  pose(person, moment, pose = {}) {
    const frame = this.frameAt(moment);
    const a = this.row(person, frame);
    if (a < 0) return null;
    const share = Math.max(moment / this.step - frame, 0);
    const b = this.row(person, frame + 1) < 0 ? a : a + 1;
    if (b === a && share > 0.5 && frame + 1 < this.frames) return null;
    const turn = this.heading[b] - this.heading[a];
    pose.x = this.x[a] + share * (this.x[b] - this.x[a]);
    pose.y = this.y[a] + share * (this.y[b] - this.y[a]);
    pose.z = this.z[a] + share * (this.z[b] - this.z[a]);
    pose.heading = this.heading[a] + share * (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI)));
    let [back, on] = [0, 0];
    while ((back + on) * this.step < SPEED_SPAN) {
      if (this.row(person, frame + on + 1) >= 0) on++;
      else if (this.row(person, frame - back - 1) >= 0) back++;
      else break;
    }
    pose.speed = back + on && this.gap(a - back, a + on) / ((back + on) * this.step);
    return pose;
  }

  // The ends of the segments of someone's whole way.
  trail(person) {
    const ends = [];
    const point = (row) => [this.x[row], this.y[row], this.z[row]];
    for (let frame = 0, from = -1; frame < this.frames; frame++) {
      const row = this.row(person, frame);
      if (row < 0 || from < 0) from = row;
      else if (this.gap(from, row) > 0.15) ends.push(...point(from), ...point((from = row)));
    }
    return ends;
  }
}
