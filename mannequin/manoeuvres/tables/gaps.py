"""A standing jump. x is from the first stance up to the take-off, from midway at the tuck, and from
the last stance after that. The flight's two times are only in proportion."""

from mannequin.manoeuvres.sketches import sketch_of

LENGTHS = (0.6, 1.4)  # m from stance to stance, of SHORT and of LONG

SHORT = sketch_of("""
time                25   30   12   17   16   16   17   23   41
hips.x               0   -6    1   19    1  -17  -10   -6
hips.z              89   75   78   89   87   81   72   80
hips.pitch           1   25   26   12   13   13   22   16
spine.flex           1   15   10    2    9   14   16   10
head.nod             6  -12  -14   -4    2    2   -8   -6
foot.x               <    <    <    <   -1    >    >    >
foot.out             <    <    <    <   11    >    >    >
foot.z               <    <    <    <   13    >    >    >
foot.turn            <    <    <    <    6    >    >    >
foot.pitch           <    <    <   41   24    >    >    >
knee.out             0    2    2    0    2    2    4    2
arm.flex            18  -32   -9   44   55   38   36   24
arm.out             12   16   18   16   16   18   18   16
elbow               25   12   16   35   35   30   30   30
""")

LONG = sketch_of("""
time                32   36   15   22   19   24   21   31   57
hips.x               1  -11    3   44    0  -38  -17   -9
hips.z              89   67   72   83   81   69   58   70
hips.pitch           2   43   47   31   17   19   35   27
spine.flex          -1   23   17    4   14   22   26   16
head.nod             2  -28  -30  -16   -6   -6  -20  -14
foot.x               <    <    <    <    4    >    >    >
foot.out             <    <    <    <   11    >    >    >
foot.z               <    <    <    <    9    >    >    >
foot.turn            <    <    <    <    5    >    >    >
foot.pitch           <    <    <   60   29    >    >    >
knee.out             0    2    2    0    2    2    4    2
arm.flex            44  -49  -10   98  110   60   62   44
arm.out             12   16   18   16   16   18   18   16
elbow               25   12   16   35   35   30   30   30
""")
