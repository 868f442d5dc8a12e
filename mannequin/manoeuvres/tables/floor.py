"""From standing to all fours: the left foot steps back, the hands go down, the right foot follows,
and the knees sink. x is from the stance, and a hand's z from where it will lie."""

from mannequin.manoeuvres.sketches import sketch_of

DOWN = sketch_of("""
time                33   31   30   45   30    8   16   21   30
hips.x              -3   -5   -7    1   15   16   10    4
hips.y              -3   -5   -3    3    7    9    8    5
hips.z              89   85   74   58   50   49   54   53
hips.roll            1    2    5    4    9    9    7    5
hips.pitch           3   10   22   32   39   41   56   63
hips.yaw            -1   -1    1    1    1    1    1    1
spine.flex           6   13   25   45   67   65   52   45
spine.bend           1    0    1    1    5    6    3    3
spine.twist          0    1    1    1    3    4    5    3
head.nod             8   10    4  -12  -26  -30  -34  -36
left.foot.x          <  -17    >    >    >    >    >    >
left.foot.out        <   10    >    >    >    >    >    >
left.foot.z          <    4    >    >    >    >    >    >
left.foot.turn       <    3    >    >    >    >    >    >
left.foot.pitch      <   34   52   65   70   72   72   78
left.knee.out        0    0    0   -1   -1    0    0    0
right.foot.x         <    <    <    <    <    <  -12    >
right.foot.out       <    <    <    <    <    <    9    >
right.foot.z         <    <    <    <    <    <    2    >
right.foot.turn      <    <    <    <    <    <    0    >
right.foot.pitch     <    <    <   17   40   41   61   71
right.knee.out       0   -1    0    3    4    5    3    0
left.arm.flex        4   18   38   72  100    <    <    <
left.arm.out         9   11   13   14   12    <    <    <
left.elbow          14   22   28   30   30    <    <    <
right.arm.flex       4   18   38   70   90    <    <    <
right.arm.out        9   12   16   21   17    <    <    <
right.elbow         14   22   28   30   30    <    <    <
left.hand.z         15    <    <    <    >    >    >    >
left.hand.placed     <    <    <   50    >    >    >    >
right.hand.z        20    <    <    <    >    >    >    >
right.hand.placed    <    <    <   41    >    >    >    >
""")
