"""Stepping over a hurdle. x is from its near edge."""

from mannequin.manoeuvres.sketches import sketch_of

HEIGHT, DEPTH = 0.49, 0.3  # m: of the hurdle of HIGH; of both. That of LOW has no height.

LOW = sketch_of("""
time                25   17   18   15   21   21   22   16   20   18   18   21   33
hips.x             -58  -54  -45  -35  -24  -12    8   25   38   45   49   51
hips.y               3    4    1   -3   -6   -5   -1    3    6    6    5    3
hips.z              90   89   87   88   89   86   83   85   88   90   90   90
hips.roll            1    1    0    0    1    1    0    0    0   -1   -1    0
hips.pitch           2    3    3    3    1    1    3    4    4    2    2    2
hips.yaw             0    2    2    0   -2   -5   -8   -6   -4   -2    0    0
spine.flex           3    4    4    4    5    5    4    4    4    4    3    2
spine.bend           0    1    0    0   -1   -1    0    0    1    1    1    0
spine.twist          0   -2   -2    0    2    5    7    6    4    2    0    0
head.nod             8   14   18   20   20   18   14    8    2    4    6    4
left.foot.x          <    <    <    <  -10   52    >    >    >    >    >    >
left.foot.out        <    <    <    <   12   13    >    >    >    >    >    >
left.foot.z          <    <    <    <   11   10    >    >    >    >    >    >
left.foot.turn       <    <    <    <    5    5    >    >    >    >    >    >
left.foot.pitch      <    <    <   25   20   -6    8    >    >    >    >    >
left.knee.out        0    0    0    0    0    0    0    0    0    0    0    0
right.foot.x         <  -28   -9    <    <    <    <    <   -8   22   52    >
right.foot.out       <   11   10    <    <    <    <    <   11   11   11    >
right.foot.z         <    2    _    <    <    <    <    <   12   14   10    >
right.foot.turn      <    6    8    <    <    <    <    <    8    7    6    >
right.foot.pitch     <    1    _    <    <    <   19   47   66   40   12    >
right.knee.out       0    0    0    0    0    0    0    0    0    0    0    0
left.arm.flex        0    6    8    2   -6  -10  -10   -5    4    8    6    2
left.arm.out         9    9   10   11   12   12   12   12   12   12   11    9
left.elbow          14   17   20   20   20   20   20   20   24   24   20   15
right.arm.flex       0   -5   -6    0    8   14   15   10    2   -4   -4    0
right.arm.out        9    9   10   11   12   12   12   12   12   12   11    9
right.elbow         14   15   16   20   26   30   30   26   22   20   18   15
""")

HIGH = sketch_of("""
time                28   19   21   23   37   31   26   10   29   28   27   30   36
hips.x             -58  -54  -46  -38  -28  -15    6   15   35   43   48   51
hips.y               3    4    1   -5   -7   -6   -2    0    2    1    3    2
hips.z              91   90   89   90   94   92   86   93   98   98   94   90
hips.roll            1    1    0    1    9    5   -6  -15  -25  -25  -13   -4
hips.pitch           2    3    1    1   -6   -2    5   14   23   14    3    1
hips.yaw             0    2    2   -4   -8  -17  -28  -30  -23   -8    0    0
spine.flex           3    4    5    6   14   18   10   10    4    7    8    3
spine.bend           0    0    0    0   -4   -4    1    1    6    7    4    0
spine.twist          0   -2   -2    4    6   12   18   18   14    6    0    0
head.nod             8   14   18   20   20   18   14    8    2    4    6    4
left.foot.x          <    <    <    <   -5   55    >    >    >    >    >    >
left.foot.out        <    <    <    <   17   16    >    >    >    >    >    >
left.foot.z          <    <    <    <   51   50    >    >    >    >    >    >
left.foot.turn       <    <    <    <    4    4    >    >    >    >    >    >
left.foot.pitch      <    <    <   22   20    4   26    >    >    >    >    >
left.knee.out        0    0    0    0    5    5    0    0    0    0    0    0
right.foot.x         <  -40  -28    <    <    <    <    <  -42    5   50    >
right.foot.out       <   12   14    <    <    <    <    <    7   11   13    >
right.foot.z         <    2    _    <    <    <    <    <   40   53   44    >
right.foot.turn      <   16   26    <    <    <    <    <   17   13    5    >
right.foot.pitch     <    1    _    <    <    <   12   44  108   77   35    >
right.knee.out       0    0    0    0    0    0    0    6   16   17    4   -3
left.arm.flex        1    6    8    4   -8  -12  -12   -4   15   20   10    2
left.arm.out         9   10   12   14   18   20   20   19   19   18   15   11
left.elbow          14   18   22   26   32   34   32   32   38   38   28   16
right.arm.flex       0   -5   -6    4   22   32   32   25    5   -8   -6    0
right.arm.out        9   10   12   13   16   18   18   19   21   22   18   12
right.elbow         14   15   18   26   42   46   42   38   34   32   26   16
""")
