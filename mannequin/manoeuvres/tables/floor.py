"""From standing to all fours: the left foot steps back, the hands go down, the right foot follows,
and the knees sink. x is from the stance, and a hand's z from where it will lie."""

from mannequin.manoeuvres.sketches import sketch_of

DOWN = sketch_of("""
time                29   26   27   43   31   17   22   25   33
hips.x              -2   -5   -9   -7    9   12    8    6
hips.y              -4   -5   -5   -1    0    1    1    0
hips.z              90   87   78   63   54   54   58   55
hips.roll           -1    0    2    1    6    4    2    1
hips.pitch           4   12   27   45   55   58   66   67
hips.yaw             0    0    1    1    1    0    0    0
spine.flex           4   10   20   38   49   48   44   39
spine.bend           0    0   -1   -3   -5   -2   -2   -1
spine.twist          0    0    0   -1    4    7    4    2
head.nod             8   10    4  -12  -26  -30  -34  -36
left.foot.x          <  -18    >    >    >    >    >    >
left.foot.out        <   10    >    >    >    >    >    >
left.foot.z          <    3    >    >    >    >    >    >
left.foot.turn       <    3    >    >    >    >    >    >
left.foot.pitch      <   35   55   66   71   72   72   78
left.knee.out        0    0    0    0    0    0    0    0
right.foot.x         <    <    <    <    <    <  -13    >
right.foot.out       <    <    <    <    <    <    9    >
right.foot.z         <    <    <    <    <    <    3    >
right.foot.turn      <    <    <    <    <    <    0    >
right.foot.pitch     <    <    <    <   29   31   58   70
right.knee.out      -1   -1    0    3    4    6    3    0
left.arm.flex        4   18   38   72  100    <    <    <
left.arm.out         9   11   13   14   12    <    <    <
left.elbow          14   22   28   30   30    <    <    <
right.arm.flex       4   18   38   70   90    <    <    <
right.arm.out        9   12   16   21   19    <    <    <
right.elbow         14   22   28   30   30    <    <    <
left.hand.z         15    <    <    <    >    >    >    >
left.hand.placed     <    <    <   42    >    >    >    >
right.hand.z        16    <    <    <    >    >    >    >
right.hand.placed    <    <    <   42    >    >    >    >
""")
