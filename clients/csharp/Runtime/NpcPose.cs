namespace WorldNpc
{
    /// <summary>Where an NPC is on its map, in pixels with y down.</summary>
    public readonly struct NpcPose
    {
        internal NpcPose(double x, double y, double progress, double? heading = null) =>
            (X, Y, Progress, Heading) = (x, y, progress, heading);

        public double X { get; }
        public double Y { get; }

        /// <summary>How much of the action has passed, from 0 to 1.</summary>
        public double Progress { get; }

        /// <summary>The way it faces, if known, in radians from +x towards +y.</summary>
        public double? Heading { get; }
    }
}
